# Metres, in the frame of the message that holds it.

uint32 id                       # From 1; never given to anybody else.
geometry_msgs/Point position    # Midway between the shoulders.
float64 heading                 # Of the chest, in degrees from the room's x axis.
geometry_msgs/Point[17] joints  # The nose; then left and right eye, ear, shoulder, elbow, wrist,
float64[17] seen                # hip, knee and ankle. Each is seen from 0, a guess, to 1.
bool measured                   # False when the distance comes from an average body size.
