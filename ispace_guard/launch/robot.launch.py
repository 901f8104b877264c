"""The guard alone, for the robot's own computer. Give full.launch.py guard:=false."""

from launch import LaunchDescription

from ispace_guard.layout import ROBOT_ARGUMENTS, robot_graph
from ispace_guard.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(robot_graph, ROBOT_ARGUMENTS)
