"""Wheel joints, with suspension, steering, drive and brake."""
