"""Starts one node: `ispace_node NAME [--ros-args ...]`."""

import importlib
import os
import signal
import sys

from ispace import prepare_process
from ispace.graph.parameters import NODE_PARAMETERS
from ispace.graph.runner import PARENT_VARIABLE, interruptions, require_ros
from ispace_hand.errors import InputError


def main() -> None:
    """Exits 2 with one message on a user's mistake."""
    prepare_process()
    # Launch sends a second SIGINT, which may come after our handlers are gone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        if len(sys.argv) < 2 or sys.argv[1] not in NODE_PARAMETERS:
            raise InputError(f"name a node: {', '.join(NODE_PARAMETERS)}.")
        require_ros()
        sys.exit(_spin(sys.argv[1]))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def _spin(name: str) -> int:
    with interruptions() as interrupted:
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions

        # rclpy's own handler would end the context, and the last zero could not be sent.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        module = importlib.import_module(f"ispace.nodes.{name}")
        node = getattr(module, f"{name.title().replace('_', '')}Node")()
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        parent = os.environ.get(PARENT_VARIABLE)
        try:
            while node.exit_code is None and not interrupted.is_set():
                if parent and parent != str(os.getppid()):
                    break
                executor.spin_once(timeout_sec=0.1)
        finally:
            node.close()
            executor.shutdown()
            node.destroy_node()
            rclpy.shutdown()
    return int(node.exit_code or 0)


if __name__ == "__main__":
    main()
