import pytest

from ispace.links import Links
from ispace_vision.input.room import Medium, Room, RoomCamera

ROOM = Room((RoomCamera("north", "north/image", Medium.TOPIC, computer="shelf"),))


@pytest.mark.parametrize(("offset", "cause"), [(0.2, "is behind"), (-0.2, "is ahead")])
def test_a_clock_too_little_off_to_age_the_stamps_is_named(offset, cause):
    links = Links(ROOM)
    for index in range(20):
        links.hear("north", index / 30, offset + 0.002)
    complaint = links.complaint("north", age=0.05)
    assert "the clock of shelf" in complaint
    assert cause in complaint


def test_one_slow_message_is_no_wrong_clock():
    links = Links(ROOM)
    for delay in (0.002, 0.003, 0.2):
        links.hear("north", 0.0, delay)
    assert not links.complaint("north", age=0.25)


def test_silence_is_put_down_to_the_camera_only_while_its_vision_node_speaks():
    links = Links(ROOM)
    assert "Start it there with computer:=shelf" in links.why_silent("north", 1.0)
    links.hear("north", 2.0, 0.0, "the north camera sends no depth")
    assert links.why_silent("north", 2.1) == "the north camera sends no depth"
    assert "the vision node on shelf is late or lost" in links.why_silent("north", 2.3)
