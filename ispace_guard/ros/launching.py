"""Turns a list of nodes into a launch description."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ispace_guard.layout import MISTAKE, NodeSpec, OnExit
from ispace_guard.parameters import GUARD_PARAMETERS, Parameter, refuse_typos


def describe(
    graph: Callable[[Mapping[str, Any]], list[NodeSpec]], parameters: Mapping[str, Parameter]
) -> LaunchDescription:
    """Declares the arguments, and starts the nodes that `graph` lists for those that are given."""

    def start(context: Any) -> list[Any]:
        configurations = context.launch_configurations
        refuse_typos(configurations, GUARD_PARAMETERS)  # launch itself takes any name
        specs = graph({name: configurations.get(name) for name in parameters})
        if any(spec.parameters.get("sandboxed") for spec in specs):
            configurations.pop("ros_remaps", None)  # a SetRemap around us leads to the real robot
        return [_node(spec) for spec in specs]

    declarations = [_declaration(parameter) for parameter in parameters.values()]
    # Declared last and in a scope of their own, so that a default never passes for a choice.
    return LaunchDescription([GroupAction([OpaqueFunction(function=start), *declarations])])


def _declaration(parameter: Parameter) -> Any:
    if not parameter.allowed:
        default, description = str(parameter.default), parameter.description
    else:
        default = str(parameter.default).lower()
        description = f"{parameter.description} ({parameter.allowed})"
    return DeclareLaunchArgument(parameter.name, default_value=default, description=description)


def _node(spec: NodeSpec) -> Any:
    # Without a stated type, launch would read the webcam "0" as a number.
    typed = {
        key: ParameterValue(value, value_type=type(value)) for key, value in spec.parameters.items()
    }
    if spec.name == "guard":  # either package may have installed it
        program = {"executable": sys.executable, "arguments": ["-P", "-m", "ispace_guard"]}
    else:
        program = {"package": "ispace", "executable": "ispace_node", "arguments": [spec.name]}
    environment = {key: value for key, value in spec.environment.items() if key not in os.environ}

    def on_exit(event: Any, context: Any) -> Any:
        is_mistake = spec.on_exit is OnExit.RESTART and event.returncode == MISTAKE
        if not context.is_shutdown and (is_mistake or spec.on_exit is OnExit.END_ALL):
            return Shutdown(reason=f"{spec.name} ended")
        return None

    return Node(
        **program,
        exec_name=spec.name,
        # Relative, so that a PushRosNamespace around this launch file still applies.
        namespace=spec.namespace.strip("/") or None,
        parameters=[typed] if typed else [],
        remappings=list(spec.remappings),
        additional_env=environment | {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{message}"},
        output="screen",
        respawn=spec.on_exit is OnExit.RESTART,
        on_exit=on_exit,
    )
