"""Every feature through every interface, at one size and at ten times that."""
