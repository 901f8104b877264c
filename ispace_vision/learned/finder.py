"""The `learned` finder: one camera's people, the hands at their wrists, and any other hands."""

from itertools import count

import numpy as np

from ispace_vision.input.frames import Picture, size_of
from ispace_vision.learned.bodies import Bodies
from ispace_vision.learned.body_search import BodySearch, coarse_tiles
from ispace_vision.learned.changes import Changes, ChangeWatch
from ispace_vision.learned.crops import Crop
from ispace_vision.learned.hand_search import HandSearch
from ispace_vision.learned.hands import Hands
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.readings import HandReading
from ispace_vision.learned.stills import Still
from ispace_vision.learned.wrists import WristSearch, holders, wrists_of
from ispace_vision.sightings import Attention, Sightings

_MAX_GAP = 1.0  # seconds between pictures, beyond which nothing is where it was
# Seconds between tries at what only other cameras see: at first, and once it stays hidden.
_HAND_RETRIES, _BODY_RETRIES = (0.095, 0.285), (0.19, 0.95)
_STAYS_HIDDEN = 1.0  # seconds
_HANGING = -0.7  # the cosine between a hand and its owner's spine


class LearnedFinder:
    """The vision stage of one camera."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._keys = count(1)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._previous: Picture | None = None
        self._watch = ChangeWatch()
        self._hands = Hands(self._networks, self._keys, self._is_at_wrist)
        self._body_search = BodySearch()
        self._bodies = Bodies(self._networks, self._keys, self._hands, self._body_search.refresh)
        self._body_retries = _Retries(*_BODY_RETRIES)
        self._wrist_search = WristSearch()
        self._hand_search = HandSearch()
        self._hand_retries = _Retries(*_HAND_RETRIES)
        self._idle: set[int] = set()  # the keys of hands that hang from a lowered wrist

    def __call__(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in the next picture of a stream."""
        if not _follows(picture, self._previous):
            self._start_afresh()
        self._previous = picture
        self._hands.follow(picture, attention, self._idle)
        self._bodies.follow(picture)
        if self._body_retries.is_due(picture.t, bool(attention.bodies)):
            self._bodies.seek_expected(picture, attention)
        changes = self._watch(picture)
        if changes:
            self._search_for_bodies(picture, changes, attention.alert)
        self._look_at_wrists(picture, attention.alert)
        if changes:
            self._search_for_hands(picture, changes, attention.alert)
        if self._hand_retries.is_due(picture.t, bool(attention.hands)):
            self._seek_expected_hands(picture, attention)
        return self._sightings(picture)

    def in_photo(self, picture: Picture, attention: Attention) -> Sightings:
        """What is in a picture that stands alone."""
        self._start_afresh()
        still = Still(self._networks, picture.image)
        self._hands.adopt(picture, still.hands())
        for window in coarse_tiles(np.array(size_of(picture.image))):
            self._bodies.search(picture, window)
        self._bodies.seek_expected(picture, attention)
        self._bodies.drop_hands()
        still.look_at(wrists_of(self._bodies.readings).values())
        # Only the still's many looks count, and not the quick ones that searching for bodies adds.
        self._hands.in_view.clear()
        self._hands.adopt(picture, still.hands())
        self._seek_expected_hands(picture, attention)
        return self._sightings(picture)

    def _search_for_bodies(self, picture: Picture, changes: Changes, alert: bool) -> None:
        unexplained = changes.off_hands(self._hands.crops)
        unexplained *= changes.off_bodies(self._bodies.readings.values())
        if window := self._body_search.window(changes, unexplained, alert):
            self._bodies.search(picture, window)

    def _look_at_wrists(self, picture: Picture, alert: bool) -> None:
        wrists, hands = wrists_of(self._bodies.readings), self._hands.in_view
        held = holders(wrists, [hand.followed.sighting.pixels for hand in hands])
        self._idle = {
            hands[index].key
            for key, index in held.items()
            if not wrists[key].is_raised
            and np.dot(hands[index].crop.up, wrists[key].body.crop.up) < _HANGING
        }
        empty = {key: wrist for key, wrist in wrists.items() if key not in held}
        for wrist, attempt in self._wrist_search.due(picture.t, empty, alert):
            self._hands.seek(picture, wrist.hand_crop(), wrist.window(attempt))

    def _is_at_wrist(self, hand: HandReading) -> bool:
        return any(wrist.vouches_for(hand) for wrist in wrists_of(self._bodies.readings).values())

    def _search_for_hands(self, picture: Picture, changes: Changes, alert: bool) -> None:
        off_hands = changes.off_hands(self._hands.crops)
        off_bodies = changes.off_bodies(self._bodies.readings.values())
        for window in self._hand_search.windows(changes, off_hands, off_bodies, alert):
            self._hands.search(picture, window)

    def _seek_expected_hands(self, picture: Picture, attention: Attention) -> None:
        for pixels in attention.hands:
            crop = Crop.around_landmarks(pixels)
            if crop.overlaps(picture.image):
                self._hands.seek(picture, crop, Crop(crop.centre, 2.5 * crop.side))

    def _sightings(self, picture: Picture) -> Sightings:
        self._bodies.drop_hands()
        self._hands.drop_ruled_out(self._bodies.readings.values())
        return Sightings(picture.t, self._bodies.sightings(picture), self._hands.sightings(picture))


class _Retries:
    """Paces the tries at something that may be hidden from this camera. Times are in seconds."""

    def __init__(self, first_wait: float, later_wait: float) -> None:
        self._first_wait = first_wait
        self._later_wait = later_wait
        self._due_at = self._wanted_since = -np.inf

    def is_due(self, t: float, is_wanted: bool) -> bool:
        if not is_wanted:
            self._wanted_since = t
        if not is_wanted or t < self._due_at:
            return False
        is_new = t - self._wanted_since < _STAYS_HIDDEN
        self._due_at = t + (self._first_wait if is_new else self._later_wait)
        return True


def _follows(picture: Picture, last: Picture | None) -> bool:
    if last is None or last.image.shape != picture.image.shape:
        return False
    return 0 <= picture.t - last.t <= _MAX_GAP
