"""The folder of a user's own postures, gestures and weights, laid over the built-in ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

from ispace.files.documents import blaming, read_model
from ispace.files.weights import read_weights
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.modelbase import ModelBase
from ispace_fuzzy.taught import Taught
from ispace_gestures.conflicts import check_gestures
from ispace_gestures.gesturebase import GestureBase
from ispace_hand.errors import InputError

BUILT_IN_POSTURES = Path(str(files("ispace_fuzzy") / "postures.yaml"))
BUILT_IN_GESTURES = Path(str(files("ispace_gestures") / "gestures.yaml"))
SHIPPED_WEIGHTS = Path(str(files("ispace_fuzzy") / "weights" / "wide.npz"))


@cache
def _built_in_postures() -> ModelBase:
    return read_model(BUILT_IN_POSTURES, ModelBase)


class Profile:
    """Every file in it is optional, and so is the folder."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder).expanduser() if folder else user_config_path("ispace")
        if self.folder.is_file():
            raise InputError(f"the profile {self.folder} is a file. Name a folder.")
        self.postures_file = self.folder / "postures.yaml"
        self.taught_file = self.folder / "taught.json"
        self.gestures_file = self.folder / "gestures.yaml"
        self.weights_file = self.folder / "weights.npz"
        self.weights_history = self.folder / "weights-history"
        self.recordings = self.folder / "recordings"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes from changing the profile. A kill releases the lock."""
        from filelock import FileLock

        lock = FileLock(self.folder / ".lock")
        with blaming(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def written_modelbase(self) -> ModelBase:
        """The built-in postures, and those that the user wrote in words."""
        base = _built_in_postures()
        if self.postures_file.exists():
            base = base.with_variants(read_model(self.postures_file, ModelBase).postures)
        return base

    def taught(self) -> Taught:
        """The hands of the postures that were taught by showing."""
        if not self.taught_file.exists():
            return Taught()
        with blaming(self.taught_file):
            return Taught.model_validate_json(self.taught_file.read_bytes())

    def modelbase(self, network: Cfnn | None = None) -> ModelBase:
        """Every posture, with the taught ones learned anew for these weights or the profile's."""
        taught = self.taught()
        variants = taught.variants(network or self.network()) if taught.postures else {}
        return self.written_modelbase().with_variants(variants)

    def posture_names(self) -> list[str]:
        """The names in `modelbase`."""
        return [*self.written_modelbase().postures, *self.taught().postures]

    def gesturebase(self) -> GestureBase:
        """The built-in gestures and limits, and the user's in place of any with the same name."""
        base = read_model(BUILT_IN_GESTURES, GestureBase)
        if self.gestures_file.exists():
            base = base.overlaid(read_model(self.gestures_file, GestureBase))
            postures = self.posture_names()
            with blaming(self.gestures_file):
                check_gestures(base, postures)
        return base

    def network(self) -> Cfnn:
        """The user's trained weights, or else the shipped ones."""
        return read_weights(self.weights_file if self.weights_file.exists() else SHIPPED_WEIGHTS)
