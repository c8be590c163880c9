"""Tyres of one body or two."""
