"""The guard: the only part of ispace that talks to a robot.

It installs alone on the robot's computer, so it imports nothing else of ispace, and only `ros/`
imports ROS. What the other nodes have in common with it, such as settings and launching, is here.
"""
