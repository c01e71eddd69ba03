"""The package as a stranger gets it: installs, dependencies, the network, and the manual as a site."""
