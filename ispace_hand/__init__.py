"""The hand itself, on numpy alone: its points, its frame, its joints and the room around it."""
