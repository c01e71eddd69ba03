"""Plans to what Airflow can run: arguments bound to signatures, conditions turned into rules and helpers."""
