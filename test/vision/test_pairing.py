import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace_hand.errors import InputError
from ispace_vision.input.pairing import Pairer


def arrivals(left, right, right_delay=0.0):
    events = [(t, 0, t) for t in left] + [(t + right_delay, 1, t) for t in right]
    return [(side, t) for _, side, t in sorted(events)]


def paired(events, pairer=None):
    pairer = pairer or Pairer()
    return [pair[1:] for side, t in events if (pair := pairer.add(side, t, t))]


@pytest.mark.parametrize("rate", [10, 30, 60, 120])
@pytest.mark.parametrize("delay", [0, -0.05, 0.07])
def test_synchronised_cameras_pair_every_frame_however_late_one_arrives(rate, delay):
    stamps = np.arange(50) / rate
    assert paired(arrivals(stamps, stamps, delay)) == [(t, t) for t in stamps]


@given(st.sampled_from([15, 25, 30, 60]), st.sampled_from([15, 25, 30, 60]), st.floats(0, 0.07))
def test_free_running_cameras_pair_near_images_once_and_in_order(left_rate, right_rate, offset):
    left, right = np.arange(0, 4, 1 / left_rate), np.arange(offset, 4, 1 / right_rate)
    pairs = np.array(paired(arrivals(left, right)))
    assert len(pairs) >= 0.9 * min(len(left), len(right))
    assert (np.diff(pairs, axis=0) > 0).all()
    assert np.abs(np.diff(pairs, axis=1)).max() <= 0.035


def test_a_dropped_image_does_not_shift_the_later_pairs():
    stamps = np.arange(20) / 30
    assert paired(arrivals(stamps, np.delete(stamps, 7))) == [(t, t) for t in np.delete(stamps, 7)]


def test_pairing_goes_on_when_a_bag_loops():
    stamps = np.arange(30) / 30
    lap = arrivals(stamps, stamps[:-4])
    assert paired(lap * 3) == [(t, t) for t in stamps[:-4]] * 3


def test_stamps_that_never_pair_are_named():
    events = [event for i in range(100) for event in ((0, i / 30), (1, 50 + i / 30))]
    with pytest.raises(InputError, match=r"never pair: they are 50\.000 s apart"):
        paired(events)


def test_agrees_with_message_filters():
    filters = pytest.importorskip("message_filters")
    from sensor_msgs.msg import Image

    rng = np.random.default_rng(0)
    left = np.arange(1, 200) / 30
    right = np.delete(left + rng.uniform(-0.004, 0.004, len(left)), [20, 21, 90])
    events, theirs = arrivals(left, right), []
    inputs = [filters.SimpleFilter(), filters.SimpleFilter()]
    synchroniser = filters.ApproximateTimeSynchronizer(inputs, 10, 0.01)
    synchroniser.registerCallback(
        lambda *pair: theirs.append(tuple(float(m.encoding) for m in pair))
    )
    for side, t in events:
        message = Image(encoding=str(t))
        message.header.stamp.sec, message.header.stamp.nanosec = divmod(round(t * 1e9), 10**9)
        inputs[side].signalMessage(message)
    assert len(theirs) == len(right)
    assert paired(events) == theirs
