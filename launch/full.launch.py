"""The whole chain, from images to the robot. `--show-args` lists the arguments."""

from launch import LaunchDescription

from ispace.graph.layout import full_graph
from ispace.graph.parameters import PARAMETERS
from ispace_guard.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(full_graph, PARAMETERS)
