"""Turns the simulation into keyframes, and back."""
