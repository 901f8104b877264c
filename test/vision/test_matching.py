import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace_vision.input.backlog import Backlog
from ispace_vision.input.matching import Matcher


def arrivals(left, right, right_delay=0.0):
    events = [(t, 0, t) for t in left] + [(t + right_delay, 1, t) for t in right]
    return [(side, t) for _, side, t in sorted(events)]


def paired(events, streams=2):
    matcher, found = Matcher(streams), []
    for stream, t in events:
        matcher.add(stream, t, None)
        if picks := matcher.take():
            found.append(tuple(stamp for stamp, _ in picks.values()))
    return found


def in_order(*streams):
    events = sorted((t, stream) for stream, stamps in enumerate(streams) for t in stamps)
    return [(stream, t) for t, stream in events]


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


@given(st.sets(st.integers(8, 59), max_size=12), st.sets(st.integers(8, 59), max_size=12))
def test_synchronised_cameras_never_misalign_whatever_each_drops(lost_left, lost_right):
    stamps = np.arange(60) / 30
    events = arrivals(np.delete(stamps, list(lost_left)), np.delete(stamps, list(lost_right)))
    assert paired(events) == [(t, t) for t in np.delete(stamps, list(lost_left | lost_right))]


@given(
    st.lists(st.tuples(st.sampled_from([10, 15, 30]), st.floats(0, 0.1)), min_size=3, max_size=8)
)
def test_many_free_running_cameras_match_at_the_slowest_ones_rate(cameras):
    streams = [np.arange(phase, 4, 1 / rate) for rate, phase in cameras]
    found = np.array(paired(in_order(*streams), len(streams)))
    slowest = min(rate for rate, _ in cameras)
    assert 4 * slowest - 4 <= len(found) <= 4 * slowest + 1
    assert (np.diff(found, axis=0) > 0).all()
    assert np.ptp(found, axis=1).max() <= 1.1 / slowest


@pytest.mark.parametrize("phase", [0.45, 0.48, 0.5, 0.52, 0.55])
def test_a_synchronised_pair_stays_together_beside_a_free_running_camera(phase):
    stamps = np.arange(60) / 30
    found = paired(in_order(stamps + phase / 30, stamps, stamps), 3)
    assert len(found) >= 57
    assert all(left == right for _, left, right in found)


def test_an_overloaded_vision_node_drops_the_same_moments_from_each_camera():
    arriving = sorted(
        (n / 30 + 0.004 * camera, camera, n) for n in range(90) for camera in (0, 1, 2)
    )
    backlog, now, seen = Backlog(), 0.0, {0: [], 1: [], 2: []}
    while arriving:
        while arriving and arriving[0][0] <= now:
            _, camera, n = arriving.pop(0)
            backlog.add(camera, n / 30, n)
        now += 0.001
        for camera, n in backlog.take().items():
            seen[camera].append(n)
            now += 0.023  # each picture's cost: twice what there is time for
            assert now - n / 30 < 0.2
    assert 35 < len(seen[0]) < 50
    assert seen[0][:35] == seen[1][:35] == seen[2][:35]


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
