"""Finds a user's mistakes before any node starts, so that each gets one clear message."""

from collections.abc import Sequence
from pathlib import Path

from ispace.files.calibration import read_calibration
from ispace.graph.parameters import DEFAULTS
from ispace.profile import Profile
from ispace_guard.layout import NodeSpec
from ispace_vision.learned.network_files import network_folder


def check(specs: Sequence[NodeSpec]) -> None:
    """Loads every file that the nodes will load, and fetches the networks if need be."""
    given = {name: value for spec in specs for name, value in spec.parameters.items()}
    settings = {name: str(value) for name, value in (DEFAULTS | given).items()}
    profile = Profile(settings["profile"])
    profile.network()
    profile.modelbase()
    profile.gesturebase()
    if settings["calibration"]:
        rig = read_calibration(Path(settings["calibration"])).rig
        if rig and settings["right_image"] != "none":
            rig.check_baseline()
    if settings["finder"] == "learned" and any(spec.name == "vision" for spec in specs):
        network_folder()
