# A gesture or a movement, on the frame that completes it.

std_msgs/Header header
string name
bool is_movement
