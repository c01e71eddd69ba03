"""Models to plans: inheritance, variants, precedence, windows and edges. Nothing here has side effects."""
