"""The Oozie front end: XML to the same four parts that the YAML fills."""
