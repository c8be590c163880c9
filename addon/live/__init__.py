"""Live mode: a simulation that runs in real time, and is steered by hand."""
