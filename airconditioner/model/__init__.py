"""What the four files may say, as pydantic models over the nodes of `source`."""
