"""Writes a gesture that was shown into the profile's gestures.yaml, keeping the user's comments."""

import io
from collections.abc import Iterable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import SingleQuotedScalarString

from ispace.files.atomic import write_atomically
from ispace.files.documents import blaming, read_model
from ispace.pipeline import Pipeline
from ispace.profile import BUILT_IN_GESTURES, Profile
from ispace.vocabulary import effect, how_shown
from ispace_gestures.conflicts import check_gestures
from ispace_gestures.gesturebase import GestureBase
from ispace_gestures.wiring import wire_steps
from ispace_hand.errors import InputError
from ispace_hand.postures import user_name
from ispace_hand.scene import Hands


def teach_gesture(
    profile: Profile,
    name: str,
    frames: Iterable[Hands],
    binding: dict[str, Any],
    replace: bool = False,
) -> str:
    """`binding` holds the gesture's action, and any speeds. Says what was learned."""
    name = user_name(name)
    steps = [
        step.model_dump(exclude_unset=True)
        for step in wire_steps(map(Pipeline(profile).name, frames))
    ]
    for step in steps:  # quoted, so that "no" or "12" stays a name
        step |= {
            key: SingleQuotedScalarString(value) for key, value in step.items() if key == "posture"
        }
    if binding.get("action") == "goal":
        steps[-1] |= {"aim": "not_up", "still": True, "hold": 1.0}
    with profile.locked():
        if name in profile.gesturebase().active and not replace:
            raise InputError(
                f"the gesture {name!r} exists already. Add --replace to teach it anew."
            )
        gesture = _rewrite(
            profile, name, {"steps": steps, **{k: v for k, v in binding.items() if v}}
        ).active[name]
    return f"Taught {name}: {how_shown(gesture)} -> {effect(gesture)}."


def own_gestures(profile: Profile) -> list[str]:
    """The names in the profile's gestures.yaml."""
    return (
        list(read_model(profile.gestures_file, GestureBase).active)
        if profile.gestures_file.exists()
        else []
    )


def forget_gesture(profile: Profile, name: str) -> str:
    """Removes the profile's own gesture. A built-in one of that name returns."""
    name = user_name(name)
    with profile.locked():
        if name not in own_gestures(profile):
            raise InputError(f"{name!r} is not a taught gesture. `ispace teach --list` shows them.")
        _rewrite(profile, name, None)
    return f"Removed {name}."


def _rewrite(profile: Profile, name: str, entry: dict[str, Any] | None) -> GestureBase:
    yaml, path = YAML(), profile.gestures_file
    yaml.default_flow_style, yaml.preserve_quotes, yaml.width = None, True, 100
    document = (yaml.load(path.read_text("utf-8-sig")) if path.exists() else None) or {"version": 1}
    gestures = document["gestures"] = document.get("gestures") or {}
    for key in [key for key in gestures if user_name(key) == name]:
        del gestures[key]
    if entry:
        gestures[SingleQuotedScalarString(name)] = entry
    with blaming(f"the gesture {name!r} was refused"):
        base = read_model(BUILT_IN_GESTURES, GestureBase).overlaid(
            GestureBase.model_validate(document)
        )
        check_gestures(base, profile.posture_names())
    text = io.StringIO()
    yaml.dump(document, text)
    write_atomically(path, text.getvalue())
    return base
