"""From postures over time to robot commands: gestures, engagement, driving and the guard."""
