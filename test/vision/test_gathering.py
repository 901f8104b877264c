import numpy as np
import pytest

from ispace_vision.input.gathering import Gatherer

NAMES = ("north", "east", "south")


def gathered(cameras=3, rate=30, seconds=4, depth=(), **faults):
    """Each fault maps a time to the picture's stamp and complaint, or to None for no picture."""
    gatherer, moments = Gatherer(NAMES[:cameras]), []
    for t in np.arange(seconds * rate) / rate:
        for index, name in enumerate(NAMES[:cameras]):
            if sent := faults.get(name, lambda t: (t, ""))(t):
                gatherer.add(index, sent[0], name, name in depth, sent[1])
                if moment := gatherer.take():
                    moments.append((t, moment))
    return moments


def between(start, end, fault):
    return lambda t: fault(t) if start <= t < end else (t, "")


FAULTS = {
    "sends nothing": lambda t: None,
    "stamps are ahead": lambda t: (t + 50, ""),
    "stamps are behind": lambda t: (t - 0.6, ""),
    "is frozen": lambda t: (t, "the {} camera is frozen"),
}


@pytest.mark.parametrize("rate", [1, 6, 30, 120])
def test_sound_cameras_give_every_moment_at_any_rate(rate):
    moments = [moment for _, moment in gathered(rate=rate)]
    assert [moment.t for moment in moments] == list(np.arange(4 * rate) / rate)
    assert {(len(each.items), each.fault, each.outages) for each in moments} == {(3, "", ())}


@pytest.mark.parametrize("name", ["north", "south"])
@pytest.mark.parametrize("cause", FAULTS)
def test_a_failing_camera_is_named_and_disarms_then_is_left_out_then_rejoins(name, cause):
    def fault(t):
        sent = FAULTS[cause](t)
        return sent and (sent[0], sent[1].format(name))

    moments = gathered(**{name: between(1, 2, fault)})
    noticed, first = next((t, moment) for t, moment in moments if moment.fault)
    assert noticed < 1.27
    assert name in first.fault
    assert cause in first.fault
    without = [moment for t, moment in moments if 1.6 <= t < 2]
    assert len(without) == 12
    for moment in without:
        assert (moment.fault, moment.outages) == ("", (first.fault,))
        assert set(moment.items.values()) == set(NAMES) - {name}
    assert not any(moment.fault for t, moment in moments if t > 1.6)
    assert {(len(each.items), each.outages) for t, each in moments if t > 3.2} == {(3, ())}
    assert (np.diff([moment.t for _, moment in moments]) > 0).all()


@pytest.mark.parametrize("start", [0, 1], ids=["never starts", "dies"])
def test_a_stereo_pair_never_becomes_one_camera_unless_that_has_depth(start):
    silent = between(start, 9, lambda t: None)
    later = [moment for t, moment in gathered(2, east=silent) if t > start + 0.3]
    assert {(each.fault, len(each.items)) for each in later} == {
        ("the east camera sends nothing", 1)
    }
    with_depth = gathered(2, depth=["north"], east=silent)[-1][1]
    assert (with_depth.fault, with_depth.outages) == ("", ("the east camera sends nothing",))


def test_a_spare_camera_that_keeps_failing_disarms_once():
    moments = gathered(south=lambda t: None if t > 0.5 and t % 0.8 < 0.4 else (t, ""))
    faulty = [t for t, moment in moments if moment.fault]
    assert 0 < faulty[-1] - faulty[0] < 0.3


def test_a_lone_camera_with_a_fault_is_still_looked_at():
    moments = gathered(1, north=lambda t: (t, "frozen"))
    assert [(each.fault, len(each.items)) for _, each in moments] == [("frozen", 1)] * 120


def test_two_cameras_with_a_steady_offset_never_pair():
    moments = [moment for _, moment in gathered(2, rate=10, east=lambda t: (t + 0.05, ""))]
    assert moments
    assert not any(moment.items for moment in moments)
    (fault,) = {moment.fault for moment in moments}
    assert "never pair: they are 0.050 s apart" in fault


def test_when_all_fall_silent_waiting_names_them():
    gatherer = Gatherer(NAMES[:1])
    gatherer.add(0, 7.0, None)
    assert not gatherer.take().fault
    gatherer.wait(0.2)
    assert gatherer.take() is None
    gatherer.wait(0.26)
    assert gatherer.take().fault == "the north camera sends nothing"
