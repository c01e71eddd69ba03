"""Airflow 3's pages in a real browser. Needs what tests/scheduler needs, Playwright, and Chromium on the PATH."""
