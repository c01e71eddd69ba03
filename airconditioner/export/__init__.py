"""Specs to plain Python DAG files."""
