"""The ROS nodes. Each wraps one stage, and nothing outside this package imports ROS."""
