"""The two production pipelines under examples/, on real services and stand-ins."""
