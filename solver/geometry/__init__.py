"""Internal: prepares shapes with numpy, before any kernel runs."""
