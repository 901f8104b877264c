"""The stages after vision, chained as the nodes chain them."""

from ispace.files.documents import read_model
from ispace.files.weights import read_weights
from ispace.profile import BUILT_IN_POSTURES, SHIPPED_WEIGHTS, Profile
from ispace_fuzzy.identifier import Identifier
from ispace_fuzzy.modelbase import ModelBase
from ispace_fuzzy.modeller import Modeller
from ispace_fuzzy.stop_floor import StopFloor
from ispace_gestures.commander import Commander, Decision
from ispace_hand.postures import Postures
from ispace_hand.scene import Hands


def load_identifier(profile: Profile) -> Identifier:
    """Names the profile's postures, and sees every stop that it would see with no profile."""
    floor = StopFloor(read_weights(SHIPPED_WEIGHTS), read_model(BUILT_IN_POSTURES, ModelBase))
    return Identifier(profile.modelbase(), floor)


class Pipeline:
    """Hands in, decisions out."""

    def __init__(self, profile: Profile) -> None:
        self.modeller = Modeller(profile.network())
        self.identifier = load_identifier(profile)
        self.commander = Commander(profile.gesturebase())

    def name(self, hands: Hands) -> Postures:
        """The postures of the hands, with no memory of earlier frames."""
        return self.identifier(self.modeller(hands))

    def __call__(self, hands: Hands) -> Decision:
        """The decision on the next frame."""
        return self.commander(self.name(hands))

    def armed(self) -> bool:
        """Whether the robot may be moving."""
        return self.commander.armed
