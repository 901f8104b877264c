"""Changes one entry of a YAML text, and keeps every comment and all other lines as typed.

Libraries that load and dump with comments tie each comment to the value before it, and so lose
the next entry's heading with that value.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml


@dataclass
class _Value:
    """Where a value stands in the text, in characters."""

    start: int
    end: int
    column: int
    text: str = ""  # of a scalar
    in_braces: bool = False
    entries: list[tuple["_Value", "_Value"]] = field(default_factory=list)  # of a mapping


def with_entry(
    text: str, keys: Sequence[str], value: Any, spelling: Callable[[str], str] = str
) -> str:
    """The text with the entry at `keys` set, or removed if `value` is None.

    `spelling` turns a key as it was typed into the form that `keys` have.
    """
    if "\r\n" in text:
        return with_entry(text.replace("\r\n", "\n"), keys, value, spelling).replace("\n", "\r\n")
    if text and not text.endswith("\n"):
        text += "\n"
    events: Iterator[Any] = iter(yaml.parse(text))
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    root = _read(first, events) if first else _Value(0, 0, 0)
    return _edited(text, root, keys, value, spelling)


def _read(event: Any, events: Iterator[Any]) -> _Value:
    value = _Value(event.start_mark.index, event.end_mark.index, event.start_mark.column)
    if not isinstance(event, yaml.CollectionStartEvent):
        value.text = getattr(event, "value", "")
        return value
    members = []
    for inner in events:
        if isinstance(inner, yaml.CollectionEndEvent):
            break
        members.append(_read(inner, events))
    value.in_braces = bool(event.flow_style)
    # A block's own end lies after the comments that follow it.
    closing: Any = inner
    value.end = closing.end_mark.index if value.in_braces else members[-1].end
    if isinstance(event, yaml.MappingStartEvent):
        value.entries = list(zip(members[::2], members[1::2], strict=True))
    return value


def _edited(
    text: str, mapping: _Value, keys: Sequence[str], value: Any, spelling: Callable[[str], str]
) -> str:
    found = next((each for each in mapping.entries if spelling(each[0].text) == keys[0]), None)
    if found and found[1].entries and len(keys) > 1:
        return _edited(text, found[1], keys[1:], value, spelling)
    if value is None:
        return _replaced(text, mapping, *found, "") if found and len(keys) == 1 else text
    for key in reversed(keys):
        value = {key: value}
    entry = _rendered(value, mapping)
    return _replaced(text, mapping, *found, entry) if found else _added(text, mapping, entry)


def _indent(mapping: _Value) -> str:
    return " " * mapping.entries[0][0].column if mapping.entries else ""


def _rendered(entry: dict[str, Any], mapping: _Value) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": float("inf")}
    if mapping.in_braces:
        return str(yaml.safe_dump(entry, default_flow_style=True, **options)).strip()[1:-1]
    lines = yaml.safe_dump(entry, default_flow_style=None, **options).strip()
    # An entry of one scalar comes in braces.
    return str(lines[1:-1] if lines[0] == "{" else lines).replace("\n", "\n" + _indent(mapping))


def _added(text: str, mapping: _Value, entry: str) -> str:
    if mapping.in_braces:
        at = text.index("{", mapping.start) + 1
        return f"{text[:at]}{entry}{', ' if mapping.entries else ''}{text[at:]}"
    at = text.index("\n", mapping.end - 1) + 1 if mapping.entries else len(text)
    return f"{text[:at]}{_indent(mapping)}{entry}\n{text[at:]}"


def _replaced(text: str, mapping: _Value, key: _Value, old: _Value, entry: str) -> str:
    before = text[: key.start]
    after = text[old.end :]
    for comment in _comments(text, key.start, old.end):
        before += f"{' ' if mapping.in_braces else ''}{comment}\n{_indent(mapping)}"
    if entry:
        return before + entry + after
    if mapping.in_braces:
        return before + re.sub(r"\A((?:\s|#.*\n)*),", r"\1", after)
    after = after.lstrip(" \t")
    if after.startswith("#"):
        return before + after
    return before.rstrip(" ") + after.removeprefix("\n")


def _comments(text: str, start: int, end: int) -> Iterator[str]:
    """Comments are all that can stand between two tokens."""
    position = start
    token: Any
    for token in yaml.scan(text):
        if start <= token.start_mark.index <= end:
            yield from re.findall(r"#.*", text[position : token.start_mark.index])
            position = max(position, token.end_mark.index)
