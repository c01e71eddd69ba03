"""Sizes past which Oozie input is refused. docs/oozie.md states the same figures."""

EXPRESSION_DEPTH = 40  # Jinja needs some 15 stack frames for each level.
SUB_WORKFLOW_DEPTH = 50  # Oozie's own default.
TASKS = 20_000
PROPERTY_CHARACTERS = 1_000_000
CAPTURED_BYTES = 1024 * 1024
INSTANCES = 100_000
