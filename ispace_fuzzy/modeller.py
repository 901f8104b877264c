"""The modeller stage: describes each hand in 14 fuzzy features."""

from dataclasses import dataclass

import numpy as np

from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.numbers import Triangles
from ispace_fuzzy.weights import model_id
from ispace_hand.scene import Hands


@dataclass(frozen=True)
class HandModels:
    """The hands of one frame, with one row of features (hands, 14) each."""

    seen: Hands
    features: Triangles
    model_id: str


class Modeller:
    """Runs the CFNNs. To change the weights between frames, make a new one."""

    def __init__(self, network: Cfnn) -> None:
        self.network = network
        self.model_id = model_id(network)

    def __call__(self, seen: Hands) -> HandModels:
        """Describes every hand of the frame."""
        if not seen.hands:
            return HandModels(seen, Triangles(*np.zeros((3, 0, 14))), self.model_id)
        skeletons = np.array([hand.skeleton for hand in seen.hands])
        return HandModels(seen, self.network.describe(skeletons), self.model_id)
