"""Internal: from colliders to persistent contact points."""
