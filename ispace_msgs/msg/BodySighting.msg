# A body as one camera sees it, by the joints of Person.

float64[34] pixels              # x, y in turn.
float64[17] visibility          # 0 to 1.
float64[51] shape               # x, y, z in metres from the hips, for a body of average size.
float64[17] distances           # Metres along the optical axis; 0 with no depth.
int64 key                       # Follows it from picture to picture, in this camera.
float64 age                     # Seconds since its pose was read.
