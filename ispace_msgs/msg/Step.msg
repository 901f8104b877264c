# Tells a recording or the simulator, which run in step with the nodes, what has been dealt with.

string camera                   # The tracker took this camera's picture. Empty from gestures.
bool has_frame                  # Whether the tracker made a frame of it, or gestures decided on one.
float64 frame                   # That frame's stamp, in seconds.
