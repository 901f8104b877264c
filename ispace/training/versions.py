"""A profile's weights and their history. A kill at any point leaves weights that load."""

from pathlib import Path

from ispace.files.atomic import write_atomically
from ispace.files.weights import write_weights
from ispace.profile import Profile
from ispace_fuzzy.cfnn import Cfnn
from ispace_hand.errors import InputError


def earlier_versions(profile: Profile) -> list[Path]:
    """The files that rolling back goes through, oldest first."""
    return sorted(profile.weights_history.glob("[0-9]" * 5 + ".npz"))


def install(profile: Profile, network: Cfnn) -> None:
    """Makes these the profile's weights, and keeps the ones that they replace."""
    with profile.locked():
        if profile.weights_file.exists():
            number = max((int(file.stem) for file in earlier_versions(profile)), default=0) + 1
            _copy(profile.weights_file, profile.weights_history / f"{number:05d}.npz")
        write_weights(profile.weights_file, network)


def roll_back(profile: Profile) -> None:
    """Returns to the weights before the present ones, which are kept under another name."""
    with profile.locked():
        if not profile.weights_file.exists():
            raise InputError("the shipped weights are in use, so there is nothing to roll back.")
        present = profile.weights_file.read_bytes()
        number = len(list(profile.weights_history.glob("undone-*.npz"))) + 1
        write_atomically(profile.weights_history / f"undone-{number}.npz", present)
        for file in reversed(earlier_versions(profile)):
            if file.read_bytes() != present:
                file.replace(profile.weights_file)
                return
            file.unlink()  # a copy that an interrupted install left
        profile.weights_file.unlink()


def _copy(source: Path, target: Path) -> None:
    write_atomically(target, source.read_bytes())
