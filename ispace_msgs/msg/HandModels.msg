std_msgs/Header header
Scene scene
string fault                    # Why this frame must not move a robot. Empty when all is well.
string model_id                 # Names the weights that described these hands.
HandModel[] models
Person[] people                 # In the first camera's optical frame.
string[] outages                # Each names a camera that is left out, and why.
