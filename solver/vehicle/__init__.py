"""Throttle, brake and steering for wheel joints, and a driver that follows a curve."""
