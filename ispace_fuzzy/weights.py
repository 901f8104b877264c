"""The CFNNs' weights as bytes: the same in a file and in a message."""

import hashlib
import io
import zipfile

import numpy as np

from ispace_fuzzy.cfnn import POINTS, Cfnn, Ring
from ispace_hand.errors import InputError
from ispace_hand.points import Array

FORMAT_VERSION = 1
MAX_BYTES = 16_000_000
_MATRICES = ("hidden_centre", "hidden_spread", "output_centre", "output_spread")
_MAX_NEURONS, _MAX_WEIGHT = 64, 1e6


def encode(network: Cfnn) -> bytes:
    """An .npz archive of plain arrays. The same weights always give the same bytes."""
    arrays = {
        "version": np.array(FORMAT_VERSION),
        "ring": np.array([network.ring.neurons, network.ring.reach]),
        **{name: getattr(network, name).astype("<f4") for name in _MATRICES},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():  # np.savez would stamp each member with the time
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    return buffer.getvalue()


def model_id(network: Cfnn) -> str:
    """A short name that changes whenever a weight does."""
    return hashlib.sha256(encode(network)).hexdigest()[:12]


def decode(data: bytes) -> Cfnn:
    """The networks in `data`, if it is whole and sound."""
    arrays = _unpack(data)
    version = arrays.get("version", np.array(None)).tolist()
    if version != FORMAT_VERSION:
        raise InputError(
            f"the weights have format version {version}, and this ispace reads {FORMAT_VERSION}. "
            "Upgrade ispace, or train again."
        )
    shape = arrays.get("ring", np.zeros(0))
    limits = (_MAX_NEURONS, POINTS // 2)
    if shape.shape != (2,) or shape.dtype.kind != "i" or ((shape < 1) | (shape > limits)).any():
        raise _refusal("their ring is not valid")
    ring = Ring(*shape.tolist())
    for index, name in enumerate(_MATRICES):
        matrix, mask = arrays.get(name), ring.masks[index // 2]
        if matrix is None or matrix.shape != mask.shape or matrix.dtype.kind != "f":
            raise _refusal(f"{name} is not a matrix of shape {mask.shape}")
        if not (np.abs(matrix) < _MAX_WEIGHT).all():
            raise _refusal(f"{name} holds values that are not finite")
        if matrix[~mask].any() or (name.endswith("spread") and (matrix < 0).any()):
            raise _refusal(f"{name} holds weights that a CFNN cannot have")
    return Cfnn(ring, *(arrays[name].astype(float) for name in _MATRICES))


def _unpack(data: bytes) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _refusal(f"they are larger than {MAX_BYTES} bytes")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
    except InputError:
        raise
    except Exception as error:  # zipfile and numpy raise a dozen kinds on damaged bytes
        raise _refusal("they are cut short, damaged, or not a weights file") from error


def _refusal(cause: str) -> InputError:
    return InputError(f"the weights cannot be used: {cause}. Train again, or roll back.")
