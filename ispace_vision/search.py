"""Rations the palm detector, which costs more than following a hand does."""

from collections.abc import Sequence

from ispace_hand.points import Array
from ispace_vision.crops import Crop
from ispace_vision.lookout import Lookout

_INTERVAL = 0.095  # seconds between searches: just under three frames at 30 Hz
_RECONSIDER = 0.5  # seconds of stillness after which the cameras are searched anyway


class SearchPlan:
    """Takes turns between the cameras, and between wide and close looks."""

    def __init__(self, cameras: int) -> None:
        self._lookouts = [Lookout() for _ in range(cameras)]
        self._turns = [(0, True), (0, False)]
        if cameras == 2:
            self._turns = [(0, True), (1, False), (1, True), (0, False)]
        self._watched_at = self._searched_at = -float("inf")

    def windows(
        self, t: float, images: Sequence[Array], known: Sequence[Sequence[Crop]]
    ) -> list[tuple[int, Crop]]:
        """The (camera, window) pairs to search now. `known` holds each camera's tracked crops."""
        if t - self._watched_at < _INTERVAL:
            return []
        self._watched_at = t
        for lookout, image, crops in zip(self._lookouts, images, known, strict=True):
            lookout.watch(image, crops)
            if t - self._searched_at > _RECONSIDER and self._searched_at > -float("inf"):
                lookout.reconsider()
        budget, chosen = 1 if any(known) else 2, []
        for turn in list(self._turns):
            side, wide = turn
            lookout = self._lookouts[side]
            if window := lookout.wide_window() if wide else lookout.close_window():
                chosen.append((side, window))
                self._turns.remove(turn)
                self._turns.append(turn)
                self._searched_at = t
                if len(chosen) == budget:
                    break
        return chosen
