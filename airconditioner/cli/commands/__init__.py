"""Each module is the command of its name, and holds it as `command`."""
