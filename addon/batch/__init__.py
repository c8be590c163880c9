"""Unattended runs: overrides, checkpoints and sweeps."""
