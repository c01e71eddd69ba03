"""A thousand DAGs on a distributed Airflow."""
