"""Turns the graph into a launch description."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ispace.graph.layout import NodeSpec, node_environment
from ispace.graph.parameters import PARAMETERS


def describe(
    graph: Callable[[Mapping[str, Any]], list[NodeSpec]], arguments: Iterable[str]
) -> LaunchDescription:
    """Declares the arguments, and starts the nodes that `graph` lists for their values."""
    parameters = [PARAMETERS[name] for name in arguments]

    def start(context: Any) -> list[Any]:
        given = {each.name: context.launch_configurations[each.name] for each in parameters}
        return [_node(spec) for spec in graph(given)]

    declarations = [
        DeclareLaunchArgument(
            each.name,
            default_value=str(each.default).lower() if each.allowed else each.default,
            description=f"{each.description} {each.allowed and f'({each.allowed})'}".strip(),
        )
        for each in parameters
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])


def _node(spec: NodeSpec) -> Any:
    # Without a stated type, launch would read the webcam "0" as a number.
    typed = {
        key: ParameterValue(value, value_type=type(value)) for key, value in spec.parameters.items()
    }
    return Node(
        package="ispace",
        executable="ispace_node",
        exec_name=spec.name,
        # Relative, so that a PushRosNamespace around this launch file still applies.
        namespace=spec.namespace.strip("/") or None,
        arguments=[spec.name],
        parameters=[typed],
        remappings=list(spec.remappings),
        additional_env=node_environment(spec.name) | {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{message}"},
        output="screen",
        on_exit=Shutdown(reason=f"{spec.name} ended") if spec.required else None,
    )
