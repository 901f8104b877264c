"""Starts one node: `ispace_node NAME [--ros-args ...]`."""

import sys

from ispace import prepare_process
from ispace.graph.parameters import NODE_PARAMETERS
from ispace.graph.runner import require_ros
from ispace_guard.layout import MISTAKE
from ispace_guard.ros.spinning import run_node
from ispace_hand.errors import InputError


def main() -> None:
    """Exits 2 with one message on a user's mistake."""
    prepare_process()
    try:
        if len(sys.argv) < 2 or sys.argv[1] not in NODE_PARAMETERS:
            raise InputError(f"name a node: {', '.join(NODE_PARAMETERS)}.")
        require_ros()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(MISTAKE)
    name = sys.argv[1]
    module = "ispace_guard.ros.node" if name == "guard" else f"ispace.nodes.{name}"
    run_node(f"{module}:{name.title().replace('_', '')}Node", InputError)


if __name__ == "__main__":
    main()
