"""The least degree of the open hand, which no profile can lower."""

from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.fim import Fim
from ispace_fuzzy.modelbase import ModelBase
from ispace_hand.points import Array
from ispace_hand.postures import STOP_POSTURE


class StopFloor:
    """Judges the open hand from the skeleton, with weights and words that users cannot change."""

    def __init__(self, shipped: Cfnn, built_in: ModelBase) -> None:
        self._network = shipped
        open_hand = {STOP_POSTURE: built_in.postures[STOP_POSTURE]}
        self._fim = Fim(ModelBase.model_construct(postures=open_hand))

    def __call__(self, skeletons: Array, up: Array) -> Array:
        """The degree (hands,) of skeletons (hands, 16, 3)."""
        fits = self._fim.fits(self._network.describe(skeletons), skeletons, up)
        return self._fim.degrees(fits.min(axis=-1))[:, 0]
