# A hand as one camera sees it. Pixels are x, y in turn.

float64[42] pixels              # The 21 landmarks.
float64[21] depths              # Behind the wrist, in pixels.
float64 presence                # 0 to 1.
float64[21] doubt               # Pixels, beyond the usual error.
int64 key                       # Follows it from picture to picture, in this camera.
float64 right                   # The chance that it is its owner's right hand.
float64 distance                # Metres along the optical axis; 0 with no depth.
float64[3] colour               # Of the palm; BGR, 0 to 255.
float64 age                     # Seconds since its shape was read.
Outline[<=1] outline            # From the contour finder.
