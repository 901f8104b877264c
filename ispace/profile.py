"""The folder of a user's own postures, gestures and weights, laid over the built-in ones."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

from ispace.files.atomic import making_folder, writing_to
from ispace.files.documents import naming_errors, read_model
from ispace.files.lookalikes import is_present, is_slip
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
    """Every file in it is optional. The folder must exist when read, unless it is the default."""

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
        self._lock_file = self.folder / ".lock"

    def files(self) -> list[Path]:
        """What the vocabulary and the weights are read from, there or not."""
        own = [self.postures_file, self.taught_file, self.gestures_file, self.weights_file]
        built_in = [BUILT_IN_POSTURES, BUILT_IN_GESTURES, SHIPPED_WEIGHTS]
        return [*own, self.weights_history, *built_in]

    @contextmanager
    def creating(self) -> Iterator[None]:
        """For commands that may start a profile. A new folder stays only if they fill it."""
        if self.folder.is_dir():
            yield
            return
        if not self._is_default() and (meant := self._similar_profile()):
            raise InputError(
                f"there is no profile {self.folder}, but there is {meant}. Correct the name, or "
                "make the new folder first."
            )
        with making_folder(self.folder):
            try:
                yield
            finally:
                if list(self.folder.glob("*")) == [self._lock_file]:
                    self._lock_file.unlink(missing_ok=True)
        if self.folder.is_dir() and not self._is_default():
            logging.getLogger(__name__).warning("Started a new profile in %s.", self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes from changing the profile. A kill releases the lock."""
        from filelock import FileLock

        self._check_folder()
        lock = FileLock(self._lock_file)
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def written_modelbase(self) -> ModelBase:
        """The built-in postures, and those that the user wrote in words."""
        base = _built_in_postures()
        if self._has(self.postures_file):
            base = base.with_variants(read_model(self.postures_file, ModelBase).postures)
        return base

    def taught(self) -> Taught:
        """The hands of the postures that were taught by showing."""
        if not self._has(self.taught_file):
            return Taught()
        with naming_errors(self.taught_file):
            return Taught.model_validate_json(self.taught_file.read_bytes())

    def modelbase(self, network: Cfnn | None = None) -> ModelBase:
        """Every posture, with the taught ones learned anew for these weights or the profile's."""
        taught = self.taught()
        variants = taught.variants(network or self.network()) if taught.postures else {}
        return self.written_modelbase().with_variants(variants)

    def posture_names(self) -> list[str]:
        """The names in `modelbase`."""
        return [*self.written_modelbase().postures, *self.taught().postures]

    def own_gesturebase(self) -> GestureBase:
        """What the user's gestures.yaml says."""
        if not self._has(self.gestures_file):
            return GestureBase()
        return read_model(self.gestures_file, GestureBase)

    def gesturebase(self) -> GestureBase:
        """The built-in gestures and limits, and the user's in place of any with the same name."""
        base = read_model(BUILT_IN_GESTURES, GestureBase)
        if self._has(self.gestures_file):
            base = base.overlaid(self.own_gesturebase())
            postures = self.posture_names()
            with naming_errors(self.gestures_file):
                check_gestures(base, postures)
        return base

    def network(self) -> Cfnn:
        """The user's trained weights, or else the shipped ones."""
        return read_weights(self.weights_file if self._has(self.weights_file) else SHIPPED_WEIGHTS)

    def _has(self, file: Path) -> bool:
        self._check_folder()
        return is_present(file)

    def _is_default(self) -> bool:
        return self.folder == user_config_path("ispace")

    def _check_folder(self) -> None:
        """Going on without the folder would drop the user's limits."""
        may_be_absent = self._is_default() and not self.folder.is_symlink()
        if not (self.folder.is_dir() or may_be_absent):
            raise InputError(
                f"there is no profile {self.folder}. Correct the name, or make the folder."
            )

    def _similar_profile(self) -> Path | None:
        for folder in sorted(self.folder.parent.glob("*")):
            if folder.is_dir() and is_slip(self.folder.name, folder.name):
                other = Profile(folder)
                own = [file for file in (*other.files(), other.recordings) if file.parent == folder]
                if any(file.exists() for file in own):
                    return folder
        return None
