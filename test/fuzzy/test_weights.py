import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace_fuzzy.cfnn import RINGS, Cfnn
from ispace_fuzzy.weights import decode, encode, model_id
from ispace_hand.errors import InputError

NETWORK = Cfnn.random(RINGS["paper"], 0)
DATA = encode(NETWORK)


def altered(**changes):
    buffer = io.BytesIO()
    np.savez(buffer, **dict(np.load(io.BytesIO(DATA))) | changes)
    return buffer.getvalue()


def test_weights_keep_their_values_and_their_id():
    again = decode(DATA)
    assert again.hidden_centre == pytest.approx(NETWORK.hidden_centre, abs=1e-6)
    assert model_id(again) == model_id(NETWORK) != model_id(Cfnn.random(RINGS["paper"], 1))


@given(st.integers(0, len(DATA) - 1))
def test_a_truncated_file_is_refused(size):
    with pytest.raises(InputError):
        decode(DATA[:size])


@given(st.integers(0, len(DATA) - 1), st.integers(1, 255))
def test_a_damaged_byte_never_changes_the_weights(place, flip):
    damaged = bytearray(DATA)
    damaged[place] ^= flip
    with suppress(InputError):
        assert model_id(decode(bytes(damaged))) == model_id(NETWORK)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "format version 2"),
        ({"ring": [10**6, 1]}, "ring"),
        ({"output_centre": np.zeros((3, 3))}, "shape"),
        ({"hidden_centre": NETWORK.hidden_centre * np.nan}, "not finite"),
        ({"hidden_spread": -NETWORK.hidden_spread}, "cannot have"),
        ({"hidden_centre": np.ones((46, 45))}, "cannot have"),
        ({"ring": np.array([{"pickled": 1}])}, "not a weights file"),
    ],
)
def test_unsound_weights_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        decode(altered(**changes))
