"""Writes a gesture that was shown into the profile's gestures.yaml, keeping the user's comments."""

from collections.abc import Iterable
from typing import Any

from ispace.files.atomic import write_atomically
from ispace.files.documents import naming_errors, parse_mapping, read_model, read_text
from ispace.files.editing import with_entry
from ispace.pipeline import Pipeline
from ispace.profile import BUILT_IN_GESTURES, Profile
from ispace.vocabulary import effect, how_shown
from ispace_gestures.conflicts import check_gestures
from ispace_gestures.gesturebase import GestureBase
from ispace_gestures.shown_steps import steps_shown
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
    with profile.creating(), profile.locked():
        steps = [
            step.model_dump(exclude_unset=True)
            for step in steps_shown(map(Pipeline(profile).name, frames))
        ]
        if binding.get("action") == "goal":
            steps[-1] |= {"aim": "not_up", "still": True, "hold": 1.0}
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
    return list(profile.own_gesturebase().active)


def forget_gesture(profile: Profile, name: str) -> str:
    """Removes the profile's own gesture. A built-in one of that name returns."""
    name = user_name(name)
    with profile.locked():
        if name not in own_gestures(profile):
            raise InputError(f"{name!r} is not a taught gesture. `ispace teach --list` shows them.")
        _rewrite(profile, name, None)
    return f"Removed {name}."


def _rewrite(profile: Profile, name: str, entry: dict[str, Any] | None) -> GestureBase:
    path = profile.gestures_file
    before = profile.own_gesturebase()
    gestures = {key: gesture for key, gesture in before.gestures.items() if key != name}
    with naming_errors(f"the gesture {name!r} was refused"):
        if entry:
            gestures |= GestureBase.model_validate({"gestures": {name: entry}}).gestures
        wanted = before.model_copy(update={"gestures": gestures})
        base = read_model(BUILT_IN_GESTURES, GestureBase).overlaid(wanted)
        check_gestures(base, profile.posture_names())
    text = read_text(path) if path.exists() else "version: 1\n"
    text = with_entry(text, ["gestures", name], entry, user_name)
    if not _says(text, wanted):
        raise InputError(
            f"{path}: {name!r} cannot be changed alone, as when entries share a part through an "
            "alias. Edit the file by hand."
        )
    write_atomically(path, text)
    return base


def _says(text: str, wanted: GestureBase) -> bool:
    try:
        return GestureBase.model_validate(parse_mapping(text)).model_dump() == wanted.model_dump()
    except (InputError, ValueError):
        return False
