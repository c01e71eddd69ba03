"""What a project's files may say, as pydantic models over the nodes of `source`."""
