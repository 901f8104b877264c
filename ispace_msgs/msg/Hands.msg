# One message per frame, also when no hand is in view.

std_msgs/Header header          # The stamp of the first working camera's image.
Scene scene
string fault                    # Why this frame must not move a robot. Empty when all is well.
Hand[] hands
Person[] people                 # In the first camera's optical frame.
string[] outages                # Each names a camera that is left out, and why.
string[] cameras                # Those whose pictures this frame was made from.
