"""The tracker, on sightings that are modelled without pixels."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import real_rooms, tracker_cost
from bench.scenes import cast_of, play
from bench.takeovers import WEBCAM_ROOM
from ispace.sim.figure import turned
from ispace.sim.room import SIDES, Character, furnished_room
from ispace_hand.points import length

ROOM = furnished_room()


def played(characters, seconds, room=ROOM, seed=0, **options):
    return list(play(room, cast_of(*characters), seconds, seed, pixels=False, **options))


def ids_by_person(moments):
    ids = {}
    for moment in moments:
        for person in moment.postures.people:
            if person.seen.any():
                ids.setdefault(moment.who(person.position), set()).add(person.id)
    return ids


@settings(max_examples=12)
@given(st.floats(1.2, 4.8), st.floats(1.2, 3.8), st.floats(-180, 180), st.integers(0, 999))
def test_a_person_has_a_position_a_heading_and_their_own_two_hands(x, y, heading, seed):
    character = Character(x, y, heading, seed=seed)
    character.show("victory", -1, "both")
    last = played([character], 0.6, seed=seed)[-1]
    (person,), scene, (truth,) = last.postures.people, last.postures.scene, last.poses
    assert person.measured
    assert length(scene.to_map(person.position) - truth.position) < 0.06
    assert abs((person.heading(scene.camera_to_map) - truth.heading + 180) % 360 - 180) < 20
    hands = [posture.hand for posture in last.postures.postures]
    assert sorted((hand.person, hand.side) for hand in hands) == [(person.id, 0), (person.id, 1)]
    for hand in hands:
        true_wrist = truth.hands[SIDES[hand.side]].landmarks[0]
        assert length(scene.to_map(hand.skeleton[0]) - true_wrist) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_people_who_pass_each_other_keep_their_ids(seed):
    cast = [Character(1, 2.2, seed=seed), Character(5, 2.8, 180, seed=seed + 9), Character(3, 3.6)]
    cast[0].walk_to(5, 2.2, 0)
    cast[1].walk_to(1, 2.8, 0)
    ids = ids_by_person(played(cast, 4, seed=seed)[3:])
    assert sorted(map(len, ids.values())) == [1, 1, 1]


@pytest.mark.parametrize("behind", [0.4, 1.2])
def test_before_one_camera_an_id_never_passes_to_somebody_who_crosses(behind):
    standing, passing = Character(3, 2.5, 180, seed=1), Character(3 + behind, 1.3, 90, seed=2)
    passing.walk_to(3 + behind, 3.7, 0)
    moments = played([standing, passing], 3, WEBCAM_ROOM)
    apart = [m for m in moments if abs(m.poses[1].position[1] - 2.5) > 0.4]
    ids = {
        (abs(p.position[0]) > 0.2, p.id) for m in apart for p in m.postures.people if p.seen.any()
    }
    (standing_id,) = (person for is_aside, person in ids if not is_aside)
    assert (True, standing_id) not in ids


@pytest.mark.parametrize("degrees", [0, 3, 15])
def test_a_camera_that_has_turned_is_named_and_left_out(degrees):
    cameras = list(ROOM.rig.cameras)
    turn = turned(twist=degrees)
    cameras[2] = replace(
        cameras[2], rotation=turn @ cameras[2].rotation, translation=turn @ cameras[2].translation
    )
    walker = Character(2, 2, seed=3)
    walker.walk([(4, 2), (4, 3), (2, 3)], 0)
    moments = played([walker], 5, rig=replace(ROOM.rig, cameras=tuple(cameras)))
    faults = [moment.postures.fault for moment in moments if moment.postures.fault]
    assert len(faults) == len(moments[-1].postures.outages) == bool(degrees)
    assert all("north_east" in fault and f"{degrees} degrees" in fault for fault in faults)
    assert [person.measured for person in moments[-1].postures.people] == [True]


def test_sixteen_cameras_give_ten_people_ten_ids(monkeypatch):
    monkeypatch.setattr(tracker_cost, "SECONDS", 0.7)
    assert tracker_cost.cost(*tracker_cost.recorded(16, 10))[1] == 10


@pytest.mark.slow
@pytest.mark.parametrize("cameras", [(0, 1), (1, 2, 3), (0, 1, 2, 3)])
def test_the_real_desk_has_one_person_with_two_hands(data, cameras):
    frames, one_person, two_hands, more_hands, _ = real_rooms.desk_with(cameras)
    assert (one_person, more_hands) == (frames, 0)
    assert two_hands > 0.9 * frames


@pytest.mark.slow
def test_the_real_walker_keeps_his_id_and_his_limbs(data):
    ids, share_of_frames, variations = real_rooms.hall()
    assert (len(ids), share_of_frames) == (1, 1)
    assert variations.max() < 0.1


def test_the_real_depth_camera_sees_two_people_with_their_hands_in_place(data):
    people, gaps = real_rooms.sofa()
    assert set(people) == {2}
    assert np.median(gaps) < 0.05
