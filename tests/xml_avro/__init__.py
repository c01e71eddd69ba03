"""The converter from XML to Avro. Nothing here needs Airflow."""
