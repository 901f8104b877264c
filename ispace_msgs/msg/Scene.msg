# How the cameras stand in the room.

string map_frame                # Empty when the rig's pose is unknown and taken as level.
float64[16] camera_to_map       # Row-major 4x4, from the first optical frame. The floor is z = 0.
geometry_msgs/Point[] cameras   # Optical centres, in the first optical frame.
bool on_robot
