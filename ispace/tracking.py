"""The tracker behind its gatherer, as the tracker node and replay both run it."""

from dataclasses import replace

from ispace_hand.scene import Hands
from ispace_vision.geometry.rig import Rig
from ispace_vision.input.gathering import Gatherer
from ispace_vision.input.matching import DEFAULT_MAX_SKEW
from ispace_vision.sightings import Sightings
from ispace_vision.tracking.tracker import Tracker


class RoomTracking:
    """Add sightings to `gatherer` as they come, and then ask for `hands`."""

    def __init__(self, names: tuple[str, ...], max_skew: float = DEFAULT_MAX_SKEW) -> None:
        self.names = names
        self.max_skew = max_skew
        self.gatherer: Gatherer[Sightings] = Gatherer(names, max_skew)
        self.tracker = Tracker()
        self.stamps: dict[int, float] = {}  # of the pictures in the last moment, by camera

    def hands(self, rig: Rig) -> Hands | None:
        """The people and hands of the next moment, if that is complete."""
        moment = self.gatherer.take()
        if moment is None:
            return None
        self.stamps = {camera: sightings.t for camera, sightings in moment.items.items()}
        if not moment.items:
            return Hands(moment.t, scene=rig.scene, fault=moment.fault, outages=moment.outages)
        hands = self.tracker(moment.t, rig, moment.items)
        return replace(
            hands, fault=moment.fault or hands.fault, outages=moment.outages + hands.outages
        )
