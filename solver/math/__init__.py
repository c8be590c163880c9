"""Internal: small vectors and rotations."""
