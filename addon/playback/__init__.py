"""Shows the simulation as the frame changes."""
