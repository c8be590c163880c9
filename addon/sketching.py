"""Where a running tool leaves the picture that the viewport draws for it."""

from typing import Any

sketches: list[Any] = []
