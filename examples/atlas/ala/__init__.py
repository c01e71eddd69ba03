"""What the tasks of the Atlas do. `validate_call` turns the text of variables and flags into numbers and booleans."""
