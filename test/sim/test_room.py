import itertools

import numpy as np
import pytest

from ispace.sim.robot import Robot
from ispace.sim.room import (
    SEATS,
    Body,
    Box,
    Character,
    Mirror,
    Renderer,
    Sensor,
    exposures,
    furnished_room,
    lens,
    looking,
    rig_in_map,
    sights,
)

WEBCAM = rig_in_map([looking((1, 2.5, 1.3), (3, 2.5, 1.2))], lens((640, 480), 65))
EXACT = Sensor(noise=0, depth=True, depth_noise=0)


def busy(seed):
    """Somebody who does everything, one thing a second, while walking about and sitting down."""
    person = Character(1, 1, seed=seed)
    arrived = person.walk([(4, 1.5), (4, 3), SEATS[0][:2]], 0.5, heading=SEATS[0][2])
    person.walk_to(3, 2, person.sit(arrived) + 1)
    acts = (person.talk, person.hide, person.arms_up, person.cross_arms, person.arms_out)
    for t, act in enumerate((*acts, person.lower, person.fidget)):
        act(t)
    person.show("victory", 9, place="chest", lean=30)
    person.show("thumb_up", 9.3, hand="both")
    person.point_at(1, 1, 14)
    return person


def depth_at(picture, pixel):
    column, row = np.rint(pixel).astype(int)
    around = picture.depth[row - 1 : row + 2, column - 1 : column + 2]
    return np.median(around[around > 0]) / 1000


@pytest.mark.parametrize("seed", range(3))
def test_limbs_keep_their_lengths_and_nothing_jumps(seed):
    person = busy(seed)
    poses = [person.at(t) for t in np.arange(0, 17, 0.02)]
    for side in ("left", "right"):
        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")):
            chain = np.array([[pose.joint(f"{side}_{name}") for name in limb] for pose in poses])
            assert np.ptp(np.linalg.norm(np.diff(chain, axis=1), axis=2), axis=0).max() < 1e-6
        hands = np.array([pose.hands[side].landmarks for pose in poses])
        assert np.allclose(hands[:, 0], [pose.joint(f"{side}_wrist") for pose in poses])
        assert np.linalg.norm(np.diff(hands, axis=0), axis=2).max() < 0.2
    joints = np.array([pose.joints for pose in poses])
    assert np.linalg.norm(np.diff(joints, axis=0), axis=2).max() < 0.16
    assert joints[..., 2].min() > 0.05


def test_a_seed_gives_the_same_pictures_in_any_order_of_asking():
    first, second = busy(4), busy(4)
    second.at(12)
    room = furnished_room(WEBCAM)
    one, other, third = (
        Renderer(room, Sensor(depth=True), seed=1).render(0, [person.at(2.5)])
        for person in (first, second, busy(5))
    )
    assert np.array_equal(one.image, other.image)
    assert np.array_equal(one.depth, other.depth)
    assert not np.array_equal(one.image, third.image)


def test_commands_repeated_each_frame_do_what_one_would():
    once, again = Character(1, 1), Character(1, 1)
    once.show("fist", 0)
    arrived = once.walk_to(4, 1, 0)
    for t in np.arange(0, 5, 0.1):
        again.show("fist", t)
        again.walk_to(4, 1, t)
    assert np.allclose(once.at(0.4).joints, again.at(0.4).joints, atol=0.01)
    assert np.allclose(once.at(5).joints, again.at(5).joints, atol=0.02)
    assert once.at(arrived).position[:2] == pytest.approx((4, 1), abs=0.04)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("heading", [0, 135, -90])
def test_a_raised_hand_is_the_right_way_round_and_leans_in_its_owners_frame(side, heading):
    person = Character(3, 2, heading)
    person.show("open_hand", 0, hand=side, lean=30)
    pose = person.at(1)
    forward, left, up = pose.trunk_axes.T
    points = pose.hands[side].landmarks
    fingers = points[9] - points[0]
    assert np.degrees(np.arctan2(fingers @ left, fingers @ up)) == pytest.approx(30, abs=8)
    assert pose.hands[side].axes[:, 2] @ forward > 0.9
    assert ((points[2] - points[17]) @ left > 0) == (side == "right")  # thumbs are inward
    assert pose.doing[side] == "open_hand"


@pytest.mark.parametrize("sighting", ["eye", "shoulder"])
def test_the_arm_points_at_the_spot_but_for_its_owners_error(sighting):
    misses = {0: [], 3: []}
    for seed, error in itertools.product(range(24), misses):
        spot = np.array([3 + 2 * np.cos(seed), 2.5 + 2 * np.sin(seed), 0])
        person = Character(3, 2.5, seed=seed)
        pose = person.at(person.point_at(*spot[:2], 0, "right", sighting, error) + 0.1)
        eye = (pose.joint("left_eye") + pose.joint("right_eye")) / 2
        origin = eye if sighting == "eye" else pose.joint("right_shoulder")
        ray = pose.joint("right_wrist") - origin
        assert origin - ray * origin[2] / ray[2] == pytest.approx(pose.aim, abs=1e-6)
        misses[error].append(np.linalg.norm(pose.aim - spot))
    assert max(misses[0]) < 1e-6
    assert 0.1 < np.median(misses[3]) < 0.35


def test_depth_agrees_with_the_truth_in_every_camera():
    room = furnished_room()
    person = Character(3.4, 2.2, 45, Body())
    person.arms_out(0)
    pose = person.at(1)
    renderer = Renderer(room, EXACT)
    for index, camera in enumerate(room.rig.cameras):
        picture = renderer.render(index, [pose])
        for point, flesh in (
            (pose.position - (0, 0, 0.2), (0.08, 0.2)),
            (pose.joint("left_elbow"), (0.02, 0.2)),
            (np.array([2, 1.3, 0]), (-0.02, 0.02)),
        ):
            # Through the rig itself, as the product would.
            optical = (np.linalg.inv(room.rig.placement.camera_to_map) @ [*point, 1])[:3]
            if index % 2 == 0 and camera.sees(optical):  # those before and behind them
                measured = depth_at(picture, camera.project(optical[None])[0])
                assert flesh[0] < camera.to_own_frame(optical)[2] - measured < flesh[1]


def test_people_and_furniture_hide_each_other_in_pictures_and_sights_alike():
    operator = Character(4, 2.5, 180, Body())
    operator.show("open_hand", 0, "right", "chest")
    pose = operator.at(1)
    palm = pose.hands["right"].landmarks[9]
    stranger = Character(2.5, (2.5 + palm[1]) / 2, 0, Body()).at(1)
    screen = Box((3, 2, 0), (3.1, 3, 1.6))
    behind = Box((4.5, 2, 0), (4.6, 3, 1.6))
    for others, extra, is_seen in (
        ([], (behind,), True),
        ([stranger], (), False),
        ([], (screen,), False),
    ):
        room = furnished_room(WEBCAM, extra=extra)
        sight = sights(room, 0, [pose, *others])[0]
        picture = Renderer(room, EXACT).render(0, [pose, *others])
        truth = room.cameras[0].to_own_frame(palm)[2]
        assert sight.sees_hand("right") == is_seen
        assert (abs(depth_at(picture, sight.hand_pixels["right"][9]) - truth) < 0.03) == is_seen


def test_a_hand_behind_the_back_is_seen_only_from_behind():
    room = furnished_room(WEBCAM)
    for heading in (180, 0):
        person = Character(3.5, 2.5, heading, Body())
        sight = sights(room, 0, [person.at(person.hide(0, "left"))])[0]
        assert sight.sees_hand("left") == (heading == 0)
        assert sight.seen[0] == (heading == 180)  # the nose


def test_a_mirror_shows_the_reflection_within_its_frame_only():
    pose = Character(3.5, 2.5, 180, Body()).at(0)
    for end, shows in ((4.0, True), (2.3, False)):
        room = furnished_room(WEBCAM, Mirror((2, 1.9), (end, 1.9)))
        sight = sights(room, 0, [pose], in_mirror=True)[0]
        renderer = Renderer(room, EXACT)
        column, row = sight.pixels[5].astype(int)
        full, empty = (renderer.render(0, poses).image[row, column] for poses in ([pose], []))
        assert sight.seen[5] == shows
        assert (full != empty).any() == shows


def test_a_picture_leaves_nothing_behind_in_the_next():
    room = furnished_room(WEBCAM)
    used, fresh = Renderer(room, EXACT), Renderer(room, EXACT)
    near, far = (Character(x, 2.5, 180).at(0) for x in (1.6, 4))
    used.render(0, [near], [Robot(3.5, 2)])
    assert np.array_equal(used.render(0, [far]).image, fresh.render(0, [far]).image)


def test_only_what_moves_is_blurred():
    person = Character(2.5, 2.5, 180, Body())
    person.show("open_hand", 0, "right")
    room = furnished_room(WEBCAM)

    def blur(t):
        sharp, slow = (
            Renderer(room, Sensor(exposure, noise=0)).render(0, [person.at(t)]).image
            for exposure in (0, 1 / 30)
        )
        return np.count_nonzero(abs(sharp.astype(int) - slow) > 20)

    assert blur(0.3) > 1000
    assert blur(2) < blur(0.3) / 5


def test_grey_and_dim_pictures():
    room = furnished_room(WEBCAM)
    plain, dim = (
        Renderer(room, sensor).render(0, []) for sensor in (Sensor(), Sensor(light=0.3, grey=True))
    )
    assert plain.depth is None
    assert not np.ptp(dim.image, axis=2).any()
    assert dim.image.mean() == pytest.approx(0.3 * plain.image.mean(), rel=0.05)


def test_unsynchronised_cameras_come_in_time_order_at_their_rates():
    cameras, times = np.array(list(exposures(3, (30, 30, 15), until=10))).T
    assert (np.diff(times) > 0).all()
    assert np.bincount(cameras.astype(int)) == pytest.approx((300, 300, 150), abs=1)


def test_a_mistake_in_a_script_is_named():
    person = Character(1, 1)
    with pytest.raises(ValueError, match="no posture 'wave'"):
        person.show("wave", 0)
    person.walk_to(2, 2, 5)
    with pytest.raises(ValueError, match="time order"):
        person.turn_to(90, 4)


def test_an_arm_can_be_scripted_in_any_order():
    person = Character(1, 1, body=Body())
    person.lower(5)
    person.show("fist", 2)
    assert [person.at(t).doing["right"] for t in (1, 3, 6)] == ["hang", "fist", "hang"]


@pytest.mark.filterwarnings("error")
def test_any_camera_draws_people_who_are_anywhere_even_on_top_of_it():
    rng = np.random.default_rng(0)
    places = [((3, 2.5, 2.7), (3, 2.5, 0)), ((3, 2.5, 1.4), (6, 2.5, 1.4))]
    places += [(rng.uniform((1, 1, 0.2), (5, 4, 2.7)), (3, 2.5, 1)) for _ in range(14)]
    room = furnished_room(rig_in_map([looking(*place) for place in places], lens((160, 120), 100)))
    renderer = Renderer(room, EXACT)
    seen = drawn = 0
    for index, (position, _) in enumerate(places):
        empty = renderer.render(index, []).depth
        for spot in (position[:2], position[:2] + rng.normal(0, 0.3, 2), (3.6, 2.5)):
            person = Character(*spot, rng.uniform(0, 360), seed=index)
            person.arms_up(0)
            pose = person.at(0.3)
            picture = renderer.render(index, [pose])
            sight = sights(room, index, [pose])[0]
            columns, rows = np.rint(sight.pixels[sight.seen]).astype(int).T
            seen += len(rows)
            drawn += np.count_nonzero(picture.depth[rows, columns] != empty[rows, columns])
    assert seen > 150
    assert drawn > 0.9 * seen


def test_a_walk_ends_at_its_last_waypoint_whatever_it_interrupts():
    rng = np.random.default_rng(0)
    person = Character(1, 1)
    for t in np.cumsum(rng.uniform(0, 3, 100)):
        waypoints = rng.uniform(0, rng.choice([0.3, 5]), (rng.integers(1, 4), 2))
        arrived = person.walk(waypoints.tolist(), t, speed=rng.uniform(0.5, 3))
        assert person.at(arrived).position[:2] == pytest.approx(waypoints[-1], abs=0.06)
