"""Converts XML to Avro. `conversion.xml_to_avro` is the way in. Nothing here knows of DAGs."""
