"""From images to 3D hands: calibration, pairing, search, landmarks and fusion."""
