# Metres, in the left camera's optical frame.

uint32 id                       # Stays the same while the hand is tracked.
geometry_msgs/Point wrist
geometry_msgs/Point[15] points  # Base, mid and tip of thumb, index, middle, ring and little.
bool measured                   # False when the distance comes from an average hand size.
bool[15] inferred               # The points that a hand model supplied, and no image.
float32 aim_error               # Radians by which the index finger's measured direction may be off.
