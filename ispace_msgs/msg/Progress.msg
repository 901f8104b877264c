# The gestures that are under way, published when that changes.

uint32 hand_id                  # The operator's hand, or else the raised one. 0 with no hand.
string[] gestures
uint8[] steps_done
uint8[] steps
