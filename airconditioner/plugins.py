"""What installed packages offer through entry points."""

from importlib.metadata import EntryPoint, distributions


def offered(group: str) -> dict[str, EntryPoint]:
    """By name. The package that comes first on the import path wins."""
    # A worker pays for this, and `entry_points` takes nearly three times as long: it parses those of every package.
    offering = [package for package in distributions() if group in (package.read_text("entry_points.txt") or "")]
    return {point.name: point for package in reversed(offering) for point in package.entry_points.select(group=group)}
