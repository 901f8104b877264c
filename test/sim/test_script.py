"""The demo's script, against a stand-in for the nodes that reads the truth and no pixels."""

import numpy as np
import pytest

from ispace.files.rooms import read_room
from ispace.graph.layout import SIMULATED_ROOM
from ispace.sim.room import Character, furnished_room
from ispace.sim.script import Script, World
from ispace_gestures.engagement import State

TICK = 0.05


def obey(world, script):
    operator, passer_by = script.operator.at(world.t), script.passer_by.at(world.t)
    side = operator.body.dominant
    shown = operator.doing[side]
    if shown == "open_hand" or passer_by.doing["left"] == "arms_up":
        world.stop_gestures += 1
        world.state = State.DISARMED
    elif shown == "thumb_up":
        world.state = State.ARMED
    velocity = (0.0, 0.0)
    if world.state is State.ARMED and shown == "three":
        velocity = (-0.08, 0.0)
    elif world.state is State.ARMED and shown == "point":
        points = operator.hands[side].landmarks
        finger = points[8] - points[5]
        left = round(float(finger @ operator.trunk_axes[:, 1] / np.linalg.norm(finger)) * 1.2)
        velocity = (0.0 if left < 0 else 0.2, float(left))
    world.robot.linear, world.robot.angular = velocity


def played(meddle=lambda world, script: None):
    """Whether it passed, and what was said."""
    world, said = World(), []
    script = Script(world, said.append)
    steps = script.run()
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value, "\n".join(said)
        world.t += TICK
        obey(world, script)
        meddle(world, script)
        world.robot.advance(TICK)


def test_an_obedient_robot_passes_at_the_first_try():
    passed, said = played()
    assert passed
    assert said.count("to arm") == 2  # at the start, and after the open hand


@pytest.mark.parametrize("at", [4, 7, 14, 17, 21])
@pytest.mark.parametrize("stalls", [0, 1])
def test_a_disarming_needs_an_excuse(at, stalls):
    def disarm(world, _):
        if abs(world.t - at) < TICK / 2:
            world.state = State.DISARMED
            world.stalls += stalls

    assert played(disarm)[0] == bool(stalls)


@pytest.mark.parametrize(("times", "passes"), [([4, 8], True), ([4, 8, 12], False)])
def test_needless_stops_are_told_and_must_be_rare(times, passes):
    def stop(world, _):
        if any(abs(world.t - at) < TICK / 2 for at in times):
            world.state = State.DISARMED
            world.stop_gestures += 1

    passed, said = played(stop)
    assert passed == passes
    assert said.count("a stop that nobody showed") == 2


def test_it_fails_if_the_passer_by_can_drive():
    def obey_anybody(world, script):
        if "point" in script.passer_by.at(world.t).doing.values():
            world.robot.linear = 0.2
            world.state = State.DISARMED
            world.stalls += 1  # which excuses no motion

    passed, said = played(obey_anybody)
    assert not passed
    assert "the robot moved\nFAILED" in said


def test_the_room_file_tells_where_the_simulated_cameras_are():
    told, room = read_room(SIMULATED_ROOM), furnished_room()
    assert told.names == room.names
    for entry, camera in zip(told.cameras, room.cameras, strict=True):
        pose = told.placement.camera_to_map @ entry.pose
        assert pose[:3, 3] == pytest.approx(camera.centre, abs=1e-4)
        assert pose[:3, :3] == pytest.approx(camera.rotation.T, abs=1e-4)


def test_a_hand_stays_in_place_while_it_changes_its_posture():
    character = Character(2, 2)
    character.show("victory", 0, "right", seconds=0)
    character.show("point", 1, "right", seconds=0.4)
    wrists = [character.at(t).hands["right"].landmarks[0] for t in np.linspace(1, 1.4, 9)]
    assert np.ptp(wrists, axis=0).max() < 0.03
