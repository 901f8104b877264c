Hand hand
string name                     # "none" when no posture fits well enough.
float64 degree                  # 0 to 1, of the best-fitting posture.
string runner_up
float64 runner_up_degree
string explanation              # The feature that limits the degree, in words.
float64 stop_degree             # The degree of open_hand, whichever posture won.
