"""The guard as a ROS node, and what every node of ispace is built on."""
