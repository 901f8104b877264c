# Everything in one camera's picture, from vision to the tracker.

std_msgs/Header header          # The picture's.
string camera
bool has_picture                # False says only that vision lives, and why it has no picture.
bool has_depth
string fault                    # Why this camera must not be trusted. Empty when all is well.
Lens lens
BodySighting[] bodies
HandSighting[] hands

string[] cameras                # The room as this vision node knows it.
Scene scene
string room_id                  # The same for the same cameras and poses.
float64 max_skew

float64 sent_at                 # Seconds on the vision node's clock.
float64[] image_stamps          # Of all that came from the camera since the last message.
float64[] info_stamps
