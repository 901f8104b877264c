# Metres, in the first camera's optical frame.

uint32 id                       # Stays the same while the hand is tracked.
geometry_msgs/Point wrist
geometry_msgs/Point[15] points  # Base, mid and tip of thumb, index, middle, ring and little.
bool measured                   # False when the distance comes from an average hand size.
bool[15] inferred               # The points that a hand model supplied, and no image.
float32 aim_error               # Radians by which the index finger's measured direction may be off.
uint32 person                   # The id of the person whose wrist it sits on; 0 where not sure.
uint8 side                      # Which of that person's hands: 0 is the left, and 1 the right.
