"""A simulated room with people in it: what they do, what is true, and what cameras see.

Everything is in the map frame, in metres, with z up and the floor at z = 0. Angles are degrees,
and times are seconds from the start of a scene.
"""

from ispace.sim.room.body import Body
from ispace.sim.room.cameras import exposures, lens, looking, rig_in_map
from ispace.sim.room.character import Character
from ispace.sim.room.layout import SEATS, Box, Mirror, Room, furnished_room
from ispace.sim.room.pose import JOINTS, SIDES, Pose
from ispace.sim.room.renderer import Picture, Renderer, Sensor
from ispace.sim.room.sight import Sight, sights

__all__ = [
    "JOINTS",
    "SEATS",
    "SIDES",
    "Body",
    "Box",
    "Character",
    "Mirror",
    "Picture",
    "Pose",
    "Renderer",
    "Room",
    "Sensor",
    "Sight",
    "exposures",
    "furnished_room",
    "lens",
    "looking",
    "rig_in_map",
    "sights",
]
