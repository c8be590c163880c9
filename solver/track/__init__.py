"""Tracks of hinged shoes round sprockets, idlers and rollers."""
