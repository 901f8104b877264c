"""A room of three simulated cameras, as a file and as a process that films an operator."""

import sys
import time
from dataclasses import replace
from itertools import count

import numpy as np
import yaml

from ispace.files.rooms import room_text
from ispace.sim.studio import Studio
from ispace_vision.geometry.camera_info import info_from_lens
from support.acting import RIG, actor

NAMES = ("west", "east", "middle")
ROUND = ("victory", "victory", "thumb_up", "thumb_up", *["point"] * 6)
BEAT = 0.6  # seconds of each


def three_cameras():
    """The simulated pair, and a third camera above their middle."""
    first, second = RIG.cameras
    centre = second.centre / 2 + [0, -0.2, 0]
    forward = actor().home - centre
    forward /= np.linalg.norm(forward)
    right = np.cross([0, 1, 0], forward)
    right /= np.linalg.norm(right)
    rotation = np.array([right, np.cross(forward, right), forward])
    third = replace(first, rotation=rotation, translation=-rotation @ centre)
    return replace(RIG, cameras=(first, second, third), names=NAMES)


def write_room(folder, cameras=3, computers=()):
    rig = three_cameras()
    rig = replace(rig, cameras=rig.cameras[:cameras])
    content = yaml.safe_load(room_text(rig, [{"source": f"{n}/image_raw"} for n in NAMES]))
    for name, computer in zip(NAMES, computers, strict=False):
        content["cameras"][name]["computer"] = computer
    (folder / "room.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    return folder / "room.yaml"


def outlet_of(node, index):
    from ispace.ros.cameras_out import CameraOutlet

    info = info_from_lens(three_cameras().cameras[index])
    return CameraOutlet(node, NAMES[index], f"{NAMES[index]}/image_raw", info)


def film(index, rate=15):
    """One camera's view of an operator who arms and drives, over and over, by the wall clock."""
    import rclpy

    from ispace.ros.base import IspaceNode

    rclpy.init()
    node, rig, operator = IspaceNode(f"driver_{index}"), three_cameras(), actor()
    outlet, studio = outlet_of(node, index), Studio(replace(rig, cameras=(rig.cameras[index],)))
    shown = None
    for _ in count():
        time.sleep((index * 0.02 - time.time()) % (1 / rate))  # they are not synchronised
        now, stamp = time.time(), node.get_clock().now().to_msg()
        beat = int(now / BEAT)
        if shown != ROUND[beat % len(ROUND)]:
            shown = ROUND[beat % len(ROUND)]
            operator.move_to(operator.pose(shown), beat * BEAT)
        outlet.publish(studio.images([operator.figure(now)])[0], stamp)


if __name__ == "__main__":
    film(int(sys.argv[1]))
