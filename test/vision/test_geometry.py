from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace.sim.studio import stereo_rig
from ispace_hand.errors import InputError
from ispace_hand.points import unit
from ispace_vision.geometry.camera import Camera
from ispace_vision.geometry.camera_info import CameraInfo, infos_from_rig, rig_from_infos
from ispace_vision.geometry.rig import Placement
from ispace_vision.geometry.stereo import triangulate
from ispace_vision.learned.crops import Crop

POINTS = np.random.default_rng(0).uniform((-0.3, -0.2, 0.8), (0.3, 0.2, 1.5), (20, 3))
LENSES = [
    {"distortion": np.array([-0.3, 0.1, 0.001, -0.002, 0])},
    {"distortion": np.array([0.5, 0.1, 0, 0, 0.01, 0.8, 0.2, 0.02])},
    {"distortion": np.array([0.05, -0.02, 0.01, 0]), "fisheye": True},
]


@pytest.mark.parametrize("lens", LENSES)
def test_rays_lead_back_to_the_points_that_were_projected(lens):
    camera = replace(stereo_rig(baseline=0.5, meeting_at=1).cameras[1], **lens)
    rays = unit(camera.rays(camera.project(POINTS)))
    assert rays == pytest.approx(unit(POINTS - camera.centre), abs=1e-4)


@given(st.floats(0.05, 1.2), st.sampled_from([1.0, 3.0, np.inf]))
def test_triangulation_agrees_with_opencv(baseline, meeting_at):
    cameras = stereo_rig(baseline=baseline, meeting_at=meeting_at).cameras
    pixels = [camera.project(POINTS) for camera in cameras]
    rays = np.array([camera.rays(each) for camera, each in zip(cameras, pixels, strict=True)])
    ours, gaps = triangulate(np.array([camera.centre for camera in cameras]), rays)
    projections = [c.matrix @ np.column_stack([c.rotation, c.translation]) for c in cameras]
    theirs = cv2.triangulatePoints(*projections, pixels[0].T, pixels[1].T)
    assert ours == pytest.approx((theirs[:3] / theirs[3]).T, abs=1e-5)
    assert gaps.max() < 1e-6


@given(st.floats(0.05, 1.2), st.sampled_from([1.0, np.inf]), st.sampled_from(LENSES))
def test_a_rig_survives_camera_info(baseline, meeting_at, lens):
    rig = stereo_rig(baseline=baseline, meeting_at=meeting_at)
    rig = replace(rig, cameras=tuple(replace(camera, **lens) for camera in rig.cameras))
    again = rig_from_infos(infos_from_rig(rig), Placement(), rectified=False)
    for before, after in zip(rig.cameras, again.cameras, strict=True):
        assert after.project(POINTS) == pytest.approx(before.project(POINTS), abs=1e-6)


def test_rectified_images_are_described_by_p_alone():
    infos = infos_from_rig(stereo_rig(baseline=0.2, meeting_at=2))
    left, right = rig_from_infos(infos, Placement(), rectified=True).cameras
    assert left.project(POINTS)[:, 1] == pytest.approx(right.project(POINTS)[:, 1])
    assert right.centre == pytest.approx([0.2, 0, 0], abs=1e-9)


def test_binning_and_roi_move_the_principal_point():
    info = infos_from_rig(stereo_rig())[0]
    roi = SimpleNamespace(x_offset=40, y_offset=20, width=400, height=300)
    fields = {key: getattr(info, key) for key in "kdrp"} | {"width": 640, "height": 480}
    message = SimpleNamespace(**fields, distortion_model="", roi=roi, binning_x=2, binning_y=2)
    binned = CameraInfo.from_message(message)
    assert binned.size == (200, 150)
    assert (binned.k[0], binned.k[2], binned.k[5]) == (288, 140, 110)


def test_a_calibration_scales_to_the_same_shape_only():
    camera = Camera.typical((640, 480))
    assert camera.at_size((1280, 960)).project(POINTS) == pytest.approx(
        2 * camera.project(POINTS) + 0.5
    )
    with pytest.raises(InputError, match=r"for 640x480 images, and these are 1280x720"):
        camera.at_size((1280, 720))


@given(st.floats(-180, 180), st.booleans())
def test_a_crop_maps_its_pixels_back_to_the_image(degrees, mirrored):
    image = np.zeros((200, 300, 3), np.uint8)
    cv2.circle(image, (170, 80), 3, (255, 255, 255), -1)
    crop = Crop(np.array([150.0, 100.0]), 120).varied(1, degrees, mirrored)
    moments = cv2.moments(crop.cut(image, 224)[..., 0])
    spot = np.array([[moments["m10"], moments["m01"]]]) / moments["m00"] + 0.5
    assert crop.to_image(spot, 224)[0] == pytest.approx([170, 80], abs=0.2)
    assert crop.from_image(crop.to_image(spot, 224), 224) == pytest.approx(spot)
