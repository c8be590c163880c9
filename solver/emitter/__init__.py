"""Emitters, which make bodies as the simulation runs, and sinks, which take them away."""
