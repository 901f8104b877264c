# One message per frame, also when nobody is in view.

std_msgs/Header header          # In the room's frame.
Person[] people
