"""The folder of a user's own postures, gestures and weights, laid over the built-in ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

from ispace.files.documents import blaming, read_model
from ispace.files.weights import read_weights
from ispace_fuzzy.cfnn import Cfnn
from ispace_fuzzy.modelbase import ModelBase
from ispace_gestures.conflicts import check_gestures
from ispace_gestures.gesturebase import GestureBase
from ispace_hand.errors import InputError
from ispace_hand.postures import STOP_POSTURE

BUILT_IN_POSTURES = Path(str(files("ispace_fuzzy") / "postures.yaml"))
BUILT_IN_GESTURES = Path(str(files("ispace_gestures") / "gestures.yaml"))
SHIPPED_WEIGHTS = Path(str(files("ispace_fuzzy") / "weights" / "paper.npz"))


class Profile:
    """Every file in it is optional, and so is the folder."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder).expanduser() if folder else user_config_path("ispace")
        if self.folder.is_file():
            raise InputError(f"the profile {self.folder} is a file. Name a folder.")
        self.postures_file = self.folder / "postures.yaml"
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

    @staticmethod
    def state_of(*paths: Path) -> list[tuple[int, ...]]:
        """A value that changes whenever one of the files does."""
        states: list[tuple[int, ...]] = []
        for path in paths:
            try:
                status = path.stat()
                states.append((status.st_ino, status.st_size, status.st_mtime_ns))
            except OSError:
                states.append(())
        return states

    def modelbase(self) -> ModelBase:
        """The built-in postures, and the user's in place of any with the same name."""
        postures = dict(read_model(BUILT_IN_POSTURES, ModelBase).postures)
        if self.postures_file.exists():
            own = read_model(self.postures_file, ModelBase).postures
            # Its variants are only added to, so that no profile can weaken `stop`.
            stop = postures[STOP_POSTURE] + own.get(STOP_POSTURE, [])
            postures |= own | {STOP_POSTURE: stop}
        return ModelBase.model_construct(postures=postures)

    def gesturebase(self) -> GestureBase:
        """The built-in gestures and limits, and the user's in place of any with the same name."""
        base = read_model(BUILT_IN_GESTURES, GestureBase)
        if self.gestures_file.exists():
            base = base.overlaid(read_model(self.gestures_file, GestureBase))
            postures = self.modelbase().postures
            with blaming(self.gestures_file):
                check_gestures(base, postures)
        return base

    def network(self) -> Cfnn:
        """The user's trained weights, or else the shipped ones."""
        return read_weights(self.weights_file if self.weights_file.exists() else SHIPPED_WEIGHTS)
