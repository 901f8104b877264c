"""From a 3D hand to a posture: fuzzy features, the CFNNs, the ModelBase and the FIM."""
