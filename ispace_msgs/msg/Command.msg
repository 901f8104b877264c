# The heartbeat from the gestures node to the guard.

std_msgs/Header header
uint64 arming_id                # 0 while disarmed; new for every arming.
float64 linear                  # m/s, forward
float64 angular                 # rad/s, counter-clockwise
uint32 goal_id                  # 0 without a goal; new for every goal.
string goal_frame
float64[2] goal                 # Metres on the floor of goal_frame.
string sender                   # Names this commander's process.
string guard                    # The sender of the newest GuardStatus, and its ticket. By them
float64 ticket                  # the guard tells a command's age, on its own clock.
uint32 stop_id                  # New for every stop, and repeated until the guard returns it; or 0.
