"""A profile's weights and their history. A kill at any point leaves weights that load."""

from pathlib import Path

from ispace.files.atomic import keep_copy, write_atomically, writing_to
from ispace.files.weights import read_weights, write_weights
from ispace.profile import Profile
from ispace_fuzzy.cfnn import Cfnn
from ispace_hand.errors import InputError


def earlier_versions(profile: Profile) -> list[Path]:
    """The files that rolling back goes through, oldest first."""
    return sorted(profile.weights_history.glob("[0-9]" * 5 + ".npz"))


def install(profile: Profile, network: Cfnn) -> None:
    """Makes these the profile's weights, and keeps the ones that they replace."""
    with profile.creating(), profile.locked():
        if profile.weights_file.exists():
            keep_copy(profile.weights_file, profile.weights_history, "{:05d}.npz")
        write_weights(profile.weights_file, network)


def roll_back(profile: Profile) -> None:
    """Returns to the weights before the present ones, which are kept under another name."""
    with profile.locked(), writing_to(profile.weights_file):
        if not profile.weights_file.exists():
            raise InputError("the shipped weights are in use, so there is nothing to roll back.")
        present = profile.weights_file.read_bytes()
        history = earlier_versions(profile)
        while history and history[-1].read_bytes() == present:
            history.pop().unlink()  # a copy that an interrupted change left
        if history:
            _check_usable(history[-1])
        keep_copy(profile.weights_file, profile.weights_history, "undone-{}.npz")
        if history:
            write_atomically(profile.weights_file, history[-1].read_bytes())
            history[-1].unlink()
        else:
            profile.weights_file.unlink()


def _check_usable(file: Path) -> None:
    """Nodes keep what they have when a file is damaged, so the roll-back would not reach them."""
    try:
        read_weights(file)
    except InputError as error:
        raise InputError(
            f"{file} is damaged, so nothing was rolled back. Remove it to go further back."
        ) from error
