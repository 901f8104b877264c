"""From cameras' messages to pictures."""
