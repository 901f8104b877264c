import importlib.util

if importlib.util.find_spec("rclpy") is None:
    collect_ignore_glob = ["test_*.py"]
