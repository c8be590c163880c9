"""Recording readings over time, and calling scripts as a simulation steps."""
