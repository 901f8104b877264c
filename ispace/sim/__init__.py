"""Simulated hands, cameras and a robot. The recogniser sees only what these render."""
