"""The identifier stage: names each described hand, or rejects it, and says why."""

import hashlib

import numpy as np

from ispace_fuzzy.fim import Fim
from ispace_fuzzy.modelbase import ModelBase
from ispace_fuzzy.modeller import HandModels
from ispace_fuzzy.stop_floor import StopFloor
from ispace_hand.points import Array, Hand
from ispace_hand.postures import STOP_POSTURE, UNKNOWN, Posture, Postures

THRESHOLD = 0.6  # the degree below which a hand is `none`


class Identifier:
    """Runs the FIM on every hand of a frame."""

    def __init__(
        self, modelbase: ModelBase, stop_floor: StopFloor, threshold: float = THRESHOLD
    ) -> None:
        self._stop_floor = stop_floor
        self.fim = Fim(modelbase)
        self.threshold = threshold
        self._stop = self.fim.names.index(STOP_POSTURE)
        self._vocabulary_id = hashlib.sha256(repr(modelbase).encode()).hexdigest()[:6]

    def __call__(self, models: HandModels) -> Postures:
        """Names the hands of the frame."""
        seen, postures = models.seen, []
        if seen.hands:
            skeletons = np.array([hand.skeleton for hand in seen.hands])
            fits = self.fim.fits(models.features, skeletons, seen.scene.up)
            rows = zip(
                seen.hands,
                fits,
                self.fim.degrees(fits.min(axis=-1)),
                models.features.peak,
                self._stop_floor(skeletons, seen.scene.up),
                strict=True,
            )
            postures = [self._name(*row) for row in rows]
        model_id = f"{models.model_id}-{self._vocabulary_id}"
        return Postures(
            seen.t, tuple(postures), seen.scene, model_id, seen.fault, seen.people, seen.outages
        )

    def _name(
        self, hand: Hand, fits: Array, degrees: Array, peaks: Array, least_stop: float
    ) -> Posture:
        best, second = np.argsort(-degrees, kind="stable")[:2].tolist()
        degrees = np.maximum(degrees, 0)
        name, degree = self.fim.names[best], float(degrees[best])
        limit = self.fim.limit(fits, peaks, best)
        accepted = degree >= self.threshold
        if not accepted:
            explanation = f"not {name}: {limit}"
        else:
            explanation = f"{name}: {limit}" if degree >= 1 else f"{name}, though {limit}"
        return Posture(
            hand,
            name if accepted else UNKNOWN,
            degree,
            float(max(degrees[self._stop], least_stop)),
            self.fim.names[second],
            float(degrees[second]),
            explanation,
        )
