"""Writing files so that a crash or a full disk leaves either the old content or the new."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ispace_hand.errors import InputError

# These lead to whatever the shell opened, which may be a file that it is appending to.
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def unwritable(path: Path | str, cause: object) -> InputError:
    """The error for an output that failed."""
    return InputError(f"{path} cannot be written: {cause}. Make room, or write elsewhere.")


@contextmanager
def writing_to(path: Path | str) -> Iterator[None]:
    """Names the output in any error of the system, such as a full disk."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which needs no message
    except OSError as error:
        raise unwritable(path, error.strerror or error) from error


def is_stream(path: Path) -> bool:
    """Whether the path is a pipe or a device, which is written and never replaced."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    return special or str(path).startswith(_DESCRIPTORS)


def draft_beside(target: Path) -> Path:
    """An unused hidden name. It keeps the suffix, by which libraries choose a format."""
    return target.with_name(f".ispace-draft-{uuid.uuid4().hex}{target.suffix}")


@contextmanager
def making_folder(folder: Path) -> Iterator[None]:
    """Makes the folder and its parents, and takes back those that the block leaves empty."""
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for each in new:
            with suppress(OSError):
                each.rmdir()


def copy_access(source: Path, target: Path) -> None:
    """Gives `target` the mode and owner of `source`, as far as we and the file system may."""
    status = source.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):
            os.chown(target, owner, group)
    with suppress(PermissionError):  # FAT has no modes
        shutil.copymode(source, target)


def sync(file: Path) -> None:
    """Waits until the file is on the disk. Some file systems report being full only now."""
    with file.open("rb") as written:
        os.fsync(written.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` only if the block succeeds."""
    with writing_to(path):
        if is_stream(path):
            yield path
            return
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise InputError(f"{path} cannot be written: it is a folder. Name a file.")
        draft = draft_beside(target)
        with making_folder(target.parent):
            try:
                draft.touch(0o600 if target.exists() else 0o666)  # the old file may be private
                yield draft
                sync(draft)
                if target.exists():
                    copy_access(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    """Writes the whole content, or nothing."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def keep_copy(source: Path, folder: Path, pattern: str) -> Path:
    """Copies the file into the folder, as `pattern` with a number above all that are there."""
    before, _, after = pattern.partition("{")
    after = after.partition("}")[2]
    taken = [
        file.name.removeprefix(before).removesuffix(after)
        for file in folder.glob(f"{before}*{after}")
    ]
    number = max((int(text) for text in taken if text.isdecimal()), default=0) + 1
    copy = folder / pattern.format(number)
    with replacing(copy) as draft:
        shutil.copyfile(source, draft)
        copy_access(source, draft)
    return copy


class GrowingFile:
    """A new text file that takes each `write` whole, or not at all."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with writing_to(path):
            self._file = path.open("xb", buffering=0)

    def write(self, text: str) -> None:
        """Appends the text at once."""
        rest = text.encode()
        whole = self._file.tell()
        with writing_to(self._path):
            try:
                while rest:  # a disk that fills takes a part, and refuses the next
                    rest = rest[self._file.write(rest) :]
            finally:
                if rest:
                    self._file.seek(whole)
                    self._file.truncate()

    def flush(self) -> None:
        """Nothing is ever held back."""

    def close(self) -> None:
        """Ends the file."""
        with writing_to(self._path):
            self._file.close()
