"""Draws recorded readings as a picture."""
