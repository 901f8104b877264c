"""The tracker's CPU on recorded sightings, as cameras and people multiply."""

import time

import numpy as np

from bench import print_table
from bench.modelled import modelled_sightings
from bench.scenes import RATE
from ispace.sim.room import Character, furnished_room, looking, rig_in_map
from ispace.tracking import RoomTracking

SECONDS = 4


def ring_of(cameras):
    angles = np.linspace(0, 2 * np.pi, cameras, endpoint=False) + np.pi / 4
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    places = (3, 2.5) + ways / np.abs(ways).max(axis=1, keepdims=True) * (2.85, 2.35)
    return furnished_room(rig_in_map([looking((*xy, 2.3), (3, 2.5, 0.95)) for xy in places]))


def recorded(cameras, people):
    """People in rows who walk along them and talk with both hands, seen by every camera."""
    room, rng, cast = ring_of(cameras), np.random.default_rng(0), []
    for who in range(people):
        x, y = 1.2 + 1.0 * (who // 4), 1.1 + 0.9 * (who % 4)
        cast.append(Character(x, y, seed=who))
        cast[-1].walk_to(x + 1.6, y, 0, speed=0.4)
        cast[-1].talk(0)
    moments = []
    for t in np.arange(0, SECONDS, 1 / RATE):
        poses = [character.at(t) for character in cast]
        moments.append([modelled_sightings(room, i, poses, t, rng) for i in range(cameras)])
    return room, moments


def cost(room, moments):
    """CPU seconds per moment, with each camera's attention; and the ids that were given out."""
    tracking, ids, start = RoomTracking(room.names), set(), time.process_time()
    for seen in moments:
        for index, sightings in enumerate(seen):
            tracking.gatherer.add(index, sightings.t, sightings, False, "")
        ids |= {person.id for person in tracking.hands(room.rig).people if person.measured}
        for index in range(len(seen)):
            tracking.tracker.attention(index, alert=True)
    return (time.process_time() - start) / len(moments), len(ids)


def rows():
    for cameras, people in ((4, 1), (4, 3), (4, 10), (16, 3), (16, 10)):
        seconds, ids = cost(*recorded(cameras, people))
        yield cameras, people, ids, f"{1000 * seconds:.1f}", f"{seconds * RATE:.0%}"


def main():
    print_table(["Cameras", "People", "Ids", "ms a moment", f"Of a core at {RATE} Hz"], rows())


if __name__ == "__main__":
    main()
