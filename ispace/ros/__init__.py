"""What the nodes share, and the commands that look into a running graph."""
