# What the tracker tells one camera's finder. Pixels are x, y in turn.

std_msgs/Header header          # Of the frame after which it holds.
string camera
float64[] hands                 # Where others put hands that it has not found: 21 landmarks each.
float64[] bodies                # The same for bodies: 17 joints each.
int64[] resting                 # The keys of the hands that another camera reads now.
int64[] read_elsewhere          # The keys of those that it reads itself,
float64[] read_at               # and when another camera last did.
