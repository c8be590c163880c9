"""Wires: masses that come and go with the tension, and massless points where the wire bends round things."""
