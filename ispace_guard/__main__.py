"""Starts the guard: `python -m ispace_guard [--ros-args ...]`."""

from ispace_guard.ros.spinning import run_node

run_node("ispace_guard.ros.node:GuardNode")
