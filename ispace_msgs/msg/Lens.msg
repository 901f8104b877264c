# A camera, for the pictures as vision saw them.

uint32 width                    # 0 while it is unknown.
uint32 height
float64[9] matrix               # Row-major.
float64[] distortion
bool fisheye
float64[9] rotation             # A point x of the first optical frame is rotation * x + translation
float64[3] translation          # in this camera's own.
