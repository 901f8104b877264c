from collections import Counter
from itertools import islice

import cv2
import numpy as np
import pytest

from bench import lab, one_camera
from ispace.files.media import Video
from ispace.sim.actor import Actor
from ispace.sim.figure import Person
from ispace.sim.performance import Cue, as_frame, perform
from ispace.sim.studio import Studio, stereo_rig
from ispace_hand.person import NOSE, SHOULDERS, WRISTS
from ispace_vision.input.frames import Picture
from ispace_vision.learned.finder import LearnedFinder
from ispace_vision.learned.network_files import network_folder
from ispace_vision.learned.networks import Networks
from ispace_vision.sightings import Attention


@pytest.fixture(scope="module")
def networks():
    return Networks(network_folder())


def watch(networks, images, rate=15):
    finder = LearnedFinder(networks)
    return [finder(Picture(i / rate, image), Attention(True)) for i, image in enumerate(images)]


def lab_photo(data, name):
    return cv2.imread(str(data / "lab" / name))


def test_two_real_people_keep_their_keys_and_have_distances(data, networks):
    finder, folder = LearnedFinder(networks), data / "depth_sofa"
    pairs = zip(*(sorted((folder / kind).iterdir()) for kind in ("colour", "depth")), strict=True)
    keys = Counter()
    for index, (colour, depth) in enumerate(islice(pairs, 15)):
        images = cv2.imread(str(colour)), cv2.imread(str(depth), cv2.IMREAD_UNCHANGED)
        found = finder(Picture(index / 10, *images), Attention())
        keys.update(body.key for body in found.bodies)
    assert list(keys.values()) == [15, 15]
    assert found.hands
    distances = [body.distances[SHOULDERS].max() for body in found.bodies]
    assert all(1 < each < 4 for each in [*distances, *(hand.distance for hand in found.hands)])


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_sides_are_the_owners(data, networks, is_mirrored):
    photo = lab_photo(data, "near/fist/emergency_05.jpg")  # he faces us, with his right fist up
    found = watch(networks, [cv2.flip(photo, 1) if is_mirrored else photo] * 3)[-1]
    (body,), (hand,) = found.bodies, found.hands
    assert hand.right == pytest.approx(0 if is_mirrored else 1, abs=0.2)
    assert body.visibility[WRISTS].argmax() == (0 if is_mirrored else 1)
    for joints in (body.pixels, body.shape):
        left, right = joints[SHOULDERS, 0]
        assert left > right


def test_a_hand_replaced_by_the_other_hand_gets_a_new_key(data, networks):
    photo = lab_photo(data, "near/open_hand/palm_16.jpg")
    (first,) = watch(networks, [photo])[0].hands
    mirror = np.array([[-1, 0, 2 * first.crop.centre[0]], [0, 1, 0]])
    other = cv2.warpAffine(photo, mirror, photo.shape[1::-1])
    found = watch(networks, [photo] * 3 + [other] * 3)
    assert found[-1].hands
    assert found[2].hands[0].key not in [hand.key for hand in found[-1].hands]


def test_a_photo_shows_raised_arms(data, networks):
    picture = Picture(0, lab_photo(data, "far/arms_up/take_off_03.jpg"))
    (body,) = LearnedFinder(networks).in_photo(picture, Attention()).bodies
    assert body.pixels[WRISTS, 1].max() < body.pixels[NOSE, 1]


def test_a_real_arm_on_a_desk_grows_no_body(data, networks):
    images = (image for _, image in islice(Video(data / "stereo_desk/right.mp4"), 0, 180, 3))
    assert not any(each.bodies for each in watch(networks, images, rate=10))


@pytest.mark.parametrize("posture", ["victory", "open_hand", "fist", "three"])
def test_a_lone_simulated_hand_grows_no_body(networks, posture):
    shots = perform(Actor(Person(), np.array([0, 0.05, 0.8])), [Cue(posture, 0.3)], 15)
    studio = Studio(stereo_rig(), plain=True)
    found = watch(networks, [as_frame(shot, studio).images[0] for shot in shots])
    assert [(len(each.bodies), len(each.hands)) for each in found] == [(0, 1)] * len(found)


def test_an_empty_view_is_nearly_free(networks):
    finder = LearnedFinder(networks)
    for _, picture in one_camera.film([], 6, seed=0):
        if picture.t <= 2:
            before = sum(networks.passes.values())
        assert not finder(picture, Attention(True)).bodies
    assert sum(networks.passes.values()) - before <= 4 * 4  # a second


@pytest.mark.parametrize("distance", [1.5, 4.5])
def test_a_wall_camera_names_a_hand(distance):
    assert one_camera.is_named(distance, seed=1)


def test_arms_that_go_up_show_within_a_fifth_of_a_second():
    assert one_camera.arms_up_delay(4.5, seed=1) <= 0.21


@pytest.mark.slow
def test_keys_do_not_slide_between_people_who_cross():
    counts = one_camera.crowd_counts(4, seed=1)
    assert counts["found"] >= 0.8 * counts["clear"]
    assert counts["ghosts"] + counts["twice"] <= 0.01 * counts["bodies"]
    assert counts["slid"] == 0


@pytest.mark.slow
def test_the_lab_as_one_stream(data):
    measures = lab.outcomes(list(lab.play(lab.playlist(1, step=4), rate=15)))
    held, needless, stopped, far_needless = (np.mean([*m.values()]) for m in measures.values())
    assert held >= 0.98
    assert needless < 0.01
    assert stopped >= 0.92
    assert far_needless <= 0.02
