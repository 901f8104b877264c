"""The guard alone, for the robot's own computer. Give full.launch.py guard:=false."""

from launch import LaunchDescription

from ispace.graph.layout import robot_graph
from ispace.graph.parameters import ROBOT_ARGUMENTS
from ispace.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(robot_graph, ROBOT_ARGUMENTS)
