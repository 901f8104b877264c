"""Runs one node as a process."""

import os
import pkgutil
import signal
import sys

from ispace_guard.layout import MISTAKE
from ispace_guard.parameters import SettingError
from ispace_guard.signals import PARENT_VARIABLE, interruptions


def run_node(node_class: str, *mistakes: type[Exception]) -> None:
    """Runs the class named `module:Class`, and exits. A user's mistake gets one message."""
    # Launch sends a second SIGINT, which may come after our handlers are gone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    mistakes += (SettingError,)
    try:
        sys.exit(_spin(node_class))
    except mistakes as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(MISTAKE)


def _spin(node_class: str) -> int:
    with interruptions() as interrupted:
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions

        # rclpy's own handler would end the context, and the last zero could not be sent.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = pkgutil.resolve_name(node_class)()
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
