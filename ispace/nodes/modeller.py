"""3D hands in, fuzzy features out."""

from typing import Any

from ispace import topics
from ispace.messages import read_hands
from ispace.profile import Profile
from ispace.ros.base import LATCHED, STREAM, IspaceNode
from ispace.ros.conversions import write_models
from ispace.ros.readiness import Readiness
from ispace.ros.reloading import Reloader
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.modeller import Modeller
from ispace_fuzzy.weights import decode
from ispace_hand.errors import InputError
from ispace_msgs.msg import HandModels, Hands, Weights


class ModellerNode(IspaceNode):
    """Takes new weights between two frames, since one thread runs all callbacks.

    They come from the profile's file, so that a change needs no living trainer, and from
    `ispace/weights`, for a trainer on another computer. The latest counts.
    """

    def __init__(self) -> None:
        super().__init__("modeller")
        profile = Profile(self.settings["profile"])
        self._modeller = Modeller(profile.network())
        Reloader(self, [profile.weights_file], lambda: self._use(profile.network()))
        self._models = self.create_publisher(HandModels, topics.HAND_MODELS, STREAM)
        self.create_subscription(Hands, topics.HANDS, self._on_hands, STREAM)
        self.create_subscription(Weights, topics.WEIGHTS, self._on_weights, LATCHED)
        Readiness(self)

    def _on_hands(self, message: Any) -> None:
        models = self._modeller(read_hands(message, message.hands))
        self._models.publish(write_models(models, message))

    def _on_weights(self, message: Any) -> None:
        try:
            self._use(decode(bytes(message.data)))
        except InputError as error:
            self.get_logger().error(f"keeping model {self._modeller.model_id}: {error}")

    def _use(self, network: Cfnn) -> None:
        modeller = Modeller(network)
        if modeller.model_id != self._modeller.model_id:
            self.get_logger().info(f"now using model {modeller.model_id}")
        self._modeller = modeller
