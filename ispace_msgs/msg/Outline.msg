# The landmarks of a hand's silhouette. Pixels are x, y in turn.

float64[2] centre
float64[] peaks
float64[] valleys
bool[5] shown                   # Whether each fingertip is one of the peaks.
