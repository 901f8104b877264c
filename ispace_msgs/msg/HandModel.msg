# A hand described by 14 triangular fuzzy numbers: 4 spreads, 5 knuckles, 5 straightnesses.
# Small is 0.25, Medium 0.5 and Large 0.75.

Hand hand
float64[14] lower
float64[14] peak
float64[14] upper
