# What the guard tells the gestures node, 20 times a second.

uint64 tripped_id               # The last arming id that the guard refused, or 0.
string reason                   # Why it was refused.
bool can_cancel                 # Whether a goal sent now could be cancelled later.
uint32 ended_goal_id            # The last goal that finished, or 0.
string sender                   # Names this guard's process.
float64 ticket                  # Seconds on its steady clock, for commands to return.
string state                    # blocked, stopping, idle, armed, driving or navigating.
string hindrance                # Why no arming would count now. Empty when one would.
string goal_refusal             # Why no goal would be sent now. Empty when one would.
uint32 stop_id                  # The last stop that was carried out, or 0.
