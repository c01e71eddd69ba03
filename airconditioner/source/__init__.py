"""Text, or a `conf` mapping, becomes nodes that remember where they were written."""
