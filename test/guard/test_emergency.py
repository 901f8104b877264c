import pytest

from ispace_guard.emergency import HELD, ORPHANED, EmergencyStop
from ispace_guard.goals import GoalKey
from ispace_guard.memory import Memory, MemoryFile


def test_only_its_own_false_releases_a_publisher_that_is_there():
    stop = EmergencyStop()
    stop.hear("a", True)
    stop.note_publishers(["a", "b"])
    stop.hear("b", False)
    assert stop.reason == HELD
    stop.hear("a", False)
    assert stop.reason == ""


def test_a_publisher_that_left_is_released_by_a_new_false_and_not_by_a_standing_one():
    stop = EmergencyStop()
    stop.hear("standing", False)
    stop.hear("lost power", True)
    stop.note_publishers(["standing"])
    stop.hear("standing", False)
    assert stop.reason == ORPHANED
    stop.hear("ros2 topic pub", False)
    assert stop.reason == ""


def test_the_memory_is_read_back_and_needs_no_more_room_as_it_grows(tmp_path):
    path = tmp_path / "state" / "guard.json"
    assert MemoryFile(path).load() == Memory()
    MemoryFile(path).save(Memory())
    size = path.stat().st_size
    goals = tuple(GoalKey("navigate_through_poses", f"{n:032x}") for n in range(51))
    memory = Memory(frozenset(["a" * 32]), goals, (frozenset(["b" * 32]),))
    MemoryFile(path).save(memory)
    assert (MemoryFile(path).load(), path.stat().st_size) == (memory, size)


@pytest.mark.parametrize("content", [b'{"version": 1, "hol', b"\xff", b"[]", b'{"version": 2}'])
def test_a_memory_that_cannot_be_read_holds_the_emergency_stop(tmp_path, content):
    (tmp_path / "guard.json").write_bytes(content)
    assert MemoryFile(tmp_path / "guard.json").load().holders


def test_a_memory_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    file = MemoryFile(tmp_path / "file" / "guard.json")
    file.save(file.load())
    assert "cannot write" in file.problem
