"""What makes the shipped weights and ranges. Run one as `./run exec python -m tools.NAME`."""
