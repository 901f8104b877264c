# One message per frame, also when no hand is in view.

std_msgs/Header header          # The stamp of the left image.
Scene scene
string fault                    # Why this frame must not move a robot. Empty when all is well.
Hand[] hands
