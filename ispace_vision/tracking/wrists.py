"""Gives each hand to the wrist that it sits on. Where that is not sure, it stays nobody's."""

import numpy as np

from ispace_hand.person import WRISTS, Person, Side
from ispace_hand.points import Array, length, unit
from ispace_vision.tracking.hand_views import HandView, Owner

_ON_WRIST = 0.15  # metres. A body's wrist is coarse, and lags behind a moving hand.
_CLEARLY = 0.06  # metres by which every other wrist must be further
_REACH, _OUT_OF_REACH = 0.6, 0.75  # metres from between the shoulders: a bent arm, a straight
_SIZE_RATIO = 1.6  # by which a hand's apparent distance may differ from its wrist's
# What a metre along the line of sight counts for, where both distances are measured and where not.
_ALONG_MEASURED, _ALONG_GUESSED = 0.4, 0.1


class Wrists:
    """The wrists of one moment's people, in the first camera's optical frame."""

    def __init__(self, people: list[Person]) -> None:
        self.owners: list[Owner] = [(person.id, side) for person in people for side in Side]
        self._points = np.array([person.joints[WRISTS] for person in people]).reshape(-1, 3)
        self._chests = np.array([person.position for person in people]).reshape(-1, 3)
        self._measured = np.repeat([person.measured for person in people], 2).astype(bool)

    def place(self, owner: Owner) -> Array | None:
        """Where that wrist is, if it was measured."""
        if owner not in self.owners or not self._measured[row := self.owners.index(owner)]:
            return None
        return np.asarray(self._points[row])

    def label(self, views: list[HandView]) -> None:
        """Sets the `owner` of one picture's hands, by the picture alone."""
        if not views or not self.owners:
            return
        camera = views[0].camera
        rays = unit(camera.rays(np.array([view.sighting.pixels[0] for view in views])))
        offsets = self._points - camera.centre
        reach = np.maximum(rays @ offsets.T, 1e-3)
        gaps = length(offsets - reach[..., None] * rays[:, None])
        ratios = np.array([view.range_for() for view in views])[:, None] / reach
        gaps[np.abs(np.log(ratios)) > np.log(_SIZE_RATIO)] = np.inf
        for view, owner in zip(views, self.sure_owners(gaps), strict=True):
            view.owner = owner

    def gaps(self, wrist: Array, seen_from: Array, measured: bool) -> Array:
        """Metres from a hand's wrist to each of these, allowing for how well distance is known."""
        ray = unit(wrist - seen_from)
        offsets = self._points - wrist
        along = offsets @ ray
        share = np.where(self._measured & measured, _ALONG_MEASURED, _ALONG_GUESSED)
        return np.asarray(np.hypot(length(offsets - along[:, None] * ray), share * along))

    def within_reach(self, wrist: Array, side: Side) -> Owner | None:
        """The one person who could be holding a hand there, for when their arm is misread."""
        distances = length(self._chests - wrist)
        nearest = int(distances.argmin())
        if distances[nearest] > _REACH or (distances < _OUT_OF_REACH).sum() > 1:
            return None
        return self.owners[2 * nearest + side] if self._measured[2 * nearest] else None

    def sure_owners(self, gaps: Array) -> list[Owner | None]:
        """For gaps (hands, wrists): each hand's wrist, if no other wrist or hand comes close."""
        owners: list[Owner | None] = []
        for row, column in enumerate(gaps.argmin(axis=1).tolist()):
            gap = gaps[row, column]
            is_alone = (gaps[row] < gap + _CLEARLY).sum() == 1
            is_first = (gaps[:, column] < gap + _CLEARLY / 2).sum() == 1
            owners.append(
                self.owners[column] if gap < _ON_WRIST and is_alone and is_first else None
            )
        return owners
