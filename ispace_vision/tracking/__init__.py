"""The tracker: what all cameras saw becomes people and 3D hands. It alone decides who is who."""
