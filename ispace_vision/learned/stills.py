"""Finds hands in a still photo, where there is time to look twice and no next frame to help."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ispace_hand.points import Array, length
from ispace_vision.learned.crops import Crop, tiles
from ispace_vision.learned.networks import Networks
from ispace_vision.learned.new_hands import PROMISING
from ispace_vision.learned.readings import HandReading
from ispace_vision.learned.wrists import Wrist

# Zoom, turn in degrees, and mirroring. The network's mistakes change with these; a hand does not.
_LOOKS = ((1.0, 0, True), (1.2, 12, False), (1.2, -12, True), (1.0, -20, False), (1.4, 0, True))
_DOUBT_LIMIT, _BEYOND_DOUBT = 1.0, 0.3
_SCATTER_LIMIT = 0.05  # crop sides; this much scatter alone reaches the limit of doubt
_SMALLEST_WINDOW = 100  # pixels: further magnification shows nothing new


@dataclass(frozen=True)
class _Candidate:
    sighting: HandReading
    doubt: float


class Still:
    """The search of one image for hands of any size, from filling it to tiny."""

    def __init__(self, networks: Networks, image: Array) -> None:
        self._networks = networks
        self._image = image
        self._candidates: list[_Candidate] = []
        for windows in _ever_closer(image):
            sure = [each.sighting.crop for each in self._candidates if each.doubt < _BEYOND_DOUBT]
            # Somebody's other hand is about as large, so it would have been found by now.
            if any(crop.side > 0.5 * windows[0].side for crop in sure):
                break
            for window in windows:
                self._consider(networks.palms(image, window))

    def look_at(self, wrists: Iterable[Wrist]) -> None:
        """Searches at wrists too."""
        for wrist in wrists:
            if wrist.may_show:
                palms = self._networks.palms(self._image, wrist.window(0))
                self._consider([*palms, wrist.hand_crop()])

    def hands(self) -> list[HandReading]:
        """Those found so far, surest first."""
        return _distinct(self._candidates)

    def _consider(self, crops: Iterable[Crop]) -> None:
        for crop in crops:
            near = [each for each in self._candidates if crop.shows_same_hand(each.sighting.crop)]
            settled = len(near) > 2 or any(each.doubt < _BEYOND_DOUBT for each in near)
            if not settled and (candidate := _examine(self._networks, self._image, crop)):
                self._candidates.append(candidate)


def is_hand(networks: Networks, image: Array, crop: Crop) -> bool:
    """Whether several differently framed looks agree on a hand in the crop."""
    found = _examine(networks, image, crop)
    return bool(found and found.doubt < _DOUBT_LIMIT and found.sighting.crop.shows_same_hand(crop))


def _examine(networks: Networks, image: Array, crop: Crop) -> _Candidate | None:
    """Takes the median of several looks, and their disagreement as doubt."""
    rough = networks.landmarks(image, crop)
    if rough.presence < PROMISING:
        return None
    looks = [networks.landmarks(image, rough.crop.varied(1.1, 0, mirrored=False))]
    looks += [networks.landmarks(image, looks[0].crop.varied(*look)) for look in _LOOKS]
    pixels = np.array([look.pixels for look in looks])
    sighting = HandReading(
        np.median(pixels, axis=0),
        np.median([look.depths for look in looks], axis=0),
        float(np.mean([look.presence for look in looks])),
        right=float(np.mean([look.right for look in looks])),
    )
    scatter = np.median(length(pixels - sighting.pixels).mean(axis=1)) / sighting.crop.side
    return _Candidate(sighting, float(scatter / _SCATTER_LIMIT + 2 * (1 - sighting.presence)))


def _distinct(candidates: list[_Candidate]) -> list[HandReading]:
    kept: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda each: each.doubt):
        # Beside a clear hand, a doubtful one is more likely a fold of cloth than the raised hand.
        limit = min(_DOUBT_LIMIT, kept[0].doubt + _BEYOND_DOUBT) if kept else _DOUBT_LIMIT
        crop = candidate.sighting.crop
        if candidate.doubt < limit and not any(crop.shows_same_hand(k.sighting.crop) for k in kept):
            kept.append(candidate)
    return [each.sighting for each in kept]


def _ever_closer(image: Array) -> Iterator[list[Crop]]:
    size = np.array(image.shape[1::-1], dtype=float)
    # The palm detector needs room around a hand, which a tight photo lacks.
    yield [Crop(size / 2, size.max()), Crop(size / 2, 1.7 * size.max(), mirrored=True)]
    for side in size.max() * np.array([0.55, 0.3]):
        if side < _SMALLEST_WINDOW:
            return
        yield tiles(size, side)
