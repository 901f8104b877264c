# Published on every change, and latched.

std_msgs/Header header
string state                    # "disarmed", "armed" or "navigating".
string reason
