"""What is drawn over the viewport, as arrays. Nothing here needs a window."""
