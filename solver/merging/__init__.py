"""Merges bodies that are at rest on each other, and splits them when they would move."""
