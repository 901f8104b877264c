"""Rations the palm detector, which costs more than following a hand does."""

from collections.abc import Sequence

from ispace_hand.points import Array
from ispace_vision.learned.change_map import ChangeMap
from ispace_vision.learned.crops import Crop

_INTERVAL = 0.095  # seconds between searches: just under three frames at 30 Hz
_AT_ONCE = 2  # windows
# Windows per second while things keep changing. While the robot may move, nothing is saved.
_CALM_RATE, _ALERT_RATE = 2.5, _AT_ONCE / _INTERVAL
_SAVED_UP = 10.0  # windows, so that a change after a quiet spell is searched at the full rate
_AFRESH = 1.5  # seconds without a search, after which still things get a look


class SearchPlan:
    """Takes turns between the cameras, and between wide and close looks."""

    def __init__(self, cameras: int) -> None:
        self._change_maps = [ChangeMap() for _ in range(cameras)]
        self._turns = [(0, True), (0, False)]
        if cameras == 2:
            self._turns = [(0, True), (1, False), (1, True), (0, False)]
        self._allowance = _SAVED_UP
        self._watched_at = self._searched_at = -float("inf")

    def windows(
        self, t: float, images: Sequence[Array], known: Sequence[Sequence[Crop]], alert: bool
    ) -> list[tuple[int, Crop]]:
        """The (camera, window) pairs to search now. `known` holds each camera's tracked crops."""
        waited = t - self._watched_at
        allowance = min(
            self._allowance + waited * (_ALERT_RATE if alert else _CALM_RATE), _SAVED_UP
        )
        if waited < _INTERVAL or allowance < 1:
            return []
        self._watched_at, self._allowance = t, allowance
        for change_map, image, crops in zip(self._change_maps, images, known, strict=True):
            change_map.watch(image, crops, afresh=t - self._searched_at > _AFRESH)
        chosen: list[tuple[int, Crop]] = []
        for turn in list(self._turns):
            side, wide = turn
            change_map = self._change_maps[side]
            if window := change_map.wide_window() if wide else change_map.close_window():
                chosen.append((side, window))
                self._turns.remove(turn)
                self._turns.append(turn)
                self._searched_at, self._allowance = t, self._allowance - 1
                if len(chosen) == _AT_ONCE or self._allowance < 1:
                    break
        return chosen
