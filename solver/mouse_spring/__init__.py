"""Springs that pull a point of a body towards a moving point of the world."""
