"""Real services for the Behave features and the pytest tests."""
