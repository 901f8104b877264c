# Published on every change, and latched.

std_msgs/Header header
string state                    # "disarmed", "armed" or "navigating".
string reason
uint32 operator_id              # The person who commands; 0 with none, or with no body in view.
string[] outages                # Each names a camera that is left out, and why.
