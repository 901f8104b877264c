"""The nodes and their parameters, written once for `ros2 launch` and for `ispace live`."""
