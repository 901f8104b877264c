"""Fuzzy features in, postures out."""

from typing import Any

from ispace import topics
from ispace.pipeline import load_identifier
from ispace.profile import Profile
from ispace.ros.base import STREAM, IspaceNode
from ispace.ros.conversions import read_models, write_postures
from ispace.ros.readiness import Readiness
from ispace.ros.reloading import Reloader
from ispace_msgs.msg import HandModels, Postures


class IdentifierNode(IspaceNode):
    """Runs the FIM over the profile's ModelBase."""

    def __init__(self) -> None:
        super().__init__("identifier")
        profile = self._profile = Profile(self.settings["profile"])
        Reloader(
            self, [profile.postures_file, profile.taught_file, profile.weights_file], self._load
        )
        self._postures = self.create_publisher(Postures, topics.POSTURES, STREAM)
        self.create_subscription(HandModels, topics.HAND_MODELS, self._on_models, STREAM)
        Readiness(self)

    def _load(self) -> None:
        self._identifier = load_identifier(self._profile)

    def _on_models(self, message: Any) -> None:
        self._postures.publish(write_postures(self._identifier(read_models(message)), message))
