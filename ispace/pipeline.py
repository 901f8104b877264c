"""The stages after vision, chained as the nodes chain them."""

from ispace.profile import Profile
from ispace_fuzzy.identifier import Identifier
from ispace_fuzzy.modeller import Modeller
from ispace_gestures.commander import Commander, Decision
from ispace_hand.postures import Postures
from ispace_hand.scene import Hands


class Pipeline:
    """Hands in, decisions out."""

    def __init__(self, profile: Profile) -> None:
        self.modeller = Modeller(profile.network())
        self.identifier = Identifier(profile.modelbase())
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
