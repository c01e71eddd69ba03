"""Progress in words."""

from __future__ import annotations

import time
from collections.abc import Callable


def progress_lines(say: Callable[[str], object], first_after: float, then_every: float) -> Callable[[float], None]:
    """A `progress` callback that says a line now and then. Times are in seconds."""
    began = time.monotonic()
    due = first_after

    def progress(share: float) -> None:
        nonlocal due
        spent = time.monotonic() - began
        if spent >= due:
            due = spent + then_every
            left = f", about {_duration(spent * (1 - share) / share)} left" if 0.02 < share < 0.99 else ""
            say(f"Converting: {min(share, 0.99):.0%} after {_duration(spent)}{left}")

    return progress


def _duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
