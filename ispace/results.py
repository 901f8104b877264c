"""The lines that `replay` writes, and their comparison with expected ones."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ispace.files.documents import naming_errors
from ispace_gestures.commander import Decision
from ispace_hand.errors import InputError
from ispace_hand.person import Person
from ispace_hand.points import Array
from ispace_hand.postures import Posture, Postures
from ispace_hand.scene import Scene

Result = dict[str, Any]

FORMAT_VERSION = 1  # a line with no `version` has version 1
_EXACT = ("frame", "posture", "gesture", "movement", "armed", "operator", "robot")
# Wide enough for another processor's rounding. `reason` is prose, and is not compared.
TOLERANCES = {
    "t": 0.002,
    "points": 0.01,
    "degree": 0.1,
    "linear": 0.02,
    "angular": 0.1,
    "goal": 0.1,
}
_LISTS = ("people", "hands")
_ENTRY_TOLERANCES = {"position": 0.05, "heading": 10.0, "centre": 0.01}  # metres and degrees


def result_of(frame: int, t: float, postures: Postures, decision: Decision) -> Result:
    """One frame's line."""
    subject = decision.subject
    return {
        "frame": frame,
        "t": round(t, 4),
        "points": subject.hand.points.round(4).tolist() if subject else None,
        "posture": subject.name if subject else None,
        "degree": round(subject.degree, 3) if subject else 0.0,
        "gesture": decision.gesture,
        "movement": decision.movement,
        "armed": decision.armed,
        "reason": decision.reason,
        "linear": round(decision.velocity[0], 4),
        "angular": round(decision.velocity[1], 4),
        "goal": [round(value, 3) for value in decision.goal] if decision.goal else None,
        "people": [_person(person, postures.scene) for person in postures.people],
        "hands": [_hand(posture, postures.scene) for posture in postures.postures],
        "operator": decision.operator or None,
        "robot": None,
    }


def _person(person: Person, scene: Scene) -> Result:
    return {
        "id": int(person.id),
        "position": _rounded(scene.to_map(person.position)),
        "heading": round(person.heading(scene.camera_to_map), 1),
    }


def _hand(posture: Posture, scene: Scene) -> Result:
    hand = posture.hand
    return {
        "id": int(hand.id),
        "person": int(hand.person) or None,
        "posture": posture.name,
        "centre": _rounded(scene.to_map(hand.centre)),
        "measured": bool(hand.measured),
    }


def _rounded(point: Array) -> list[float]:
    return [round(float(value), 3) for value in point]


def read_results(path: Path) -> Iterator[Result]:
    """The lines of an earlier replay."""
    with naming_errors(path), path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                result = json.loads(line)
            except (ValueError, RecursionError):
                result = None
            if not isinstance(result, dict) or not result.keys() & {*_EXACT, *TOLERANCES, *_LISTS}:
                raise InputError(f"line {number} is not a line of `replay`. Make it with --output.")
            if result.get("version", FORMAT_VERSION) != FORMAT_VERSION:
                raise InputError(f"line {number} has a newer format. Upgrade ispace.")
            yield result


class Comparison:
    """Keeps the first difference from the expected lines. Keys that they lack are not compared."""

    def __init__(self, path: Path) -> None:
        # A bad file is reported before a long replay.
        self._is_of_rooms = bool(sum("people" in line for line in read_results(path)))
        self._first_t: float | None = None
        self._expected = read_results(path)
        self._difference = ""
        self._frames = 0

    def add(self, result: Result, lacks_a_camera: bool = False) -> None:
        """Compares the next line.

        Results from before rooms have no line for a frame that lacks a camera, nor count it.
        """
        if not self._is_of_rooms:
            if lacks_a_camera:
                return
            if self._first_t is None:
                self._first_t = result["t"]
            result = result | {"frame": self._frames, "t": round(result["t"] - self._first_t, 4)}
        self._frames += 1
        if not self._difference:
            self._difference = _difference(result, next(self._expected, None))

    def first_difference(self) -> str:
        """After the last line: the first difference, or ""."""
        if not self._difference and next(self._expected, None):
            return f"the replay ended after {self._frames} frames, and more were expected"
        return self._difference


def _difference(found: Result, expected: Result | None) -> str:
    place = f"frame {found['frame']} (t = {found['t']} s)"
    if expected is None:
        return f"{place}: the expected results end before it"
    for key in (*_EXACT, *TOLERANCES):
        ours, theirs = found[key], expected.get(key, found[key])
        if ours == theirs:
            continue
        gap = _gap(ours, theirs) if key in TOLERANCES else np.inf
        if key == "points" and np.isfinite(gap) and gap > TOLERANCES[key]:
            return f"{place}: points differ by {gap:.4f} m, and {TOLERANCES[key]} m is allowed"
        if not gap <= TOLERANCES.get(key, 0):
            return f"{place}: {key} is {json.dumps(ours)}, and {json.dumps(theirs)} was expected"
    for key in _LISTS:
        ours, theirs = found[key], expected.get(key, found[key])
        if not _lists_agree(ours, theirs):
            return f"{place}: {key} are {json.dumps(ours)}, and {json.dumps(theirs)} were expected"
    return ""


def _lists_agree(ours: list[Result], theirs: Any) -> bool:
    if not isinstance(theirs, list) or len(ours) != len(theirs):
        return False
    return all(map(_entries_agree, ours, theirs))


def _entries_agree(ours: Result, theirs: Any) -> bool:
    if not isinstance(theirs, dict):
        return False
    for key in ours.keys() & theirs.keys():
        if ours[key] == theirs[key]:
            continue
        gap = _gap(ours[key], theirs[key])
        if key == "heading":
            gap = abs((gap + 180) % 360 - 180)
        if key not in _ENTRY_TOLERANCES or not gap <= _ENTRY_TOLERANCES[key]:
            return False
    return True


def _gap(ours: Any, theirs: Any) -> float:
    try:
        first, second = np.array(ours, float), np.array(theirs, float)
    except (TypeError, ValueError):
        return np.inf
    return float(np.abs(first - second).max()) if first.shape == second.shape else np.inf
