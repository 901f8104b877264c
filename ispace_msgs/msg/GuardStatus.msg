# What the guard tells the gestures node.

uint64 tripped_id               # The last arming id that the guard refused, or 0.
string reason                   # Why it was refused.
bool can_cancel                 # Whether a goal sent now could be cancelled later.
uint32 ended_goal_id            # The last goal that finished, or 0.
