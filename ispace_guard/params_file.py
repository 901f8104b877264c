"""Reads `params_file`: a ROS parameter file, or plain `name: value` lines."""

from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from ispace_guard.parameters import Parameter, SettingError, parsed, refuse_typos

MAX_BYTES = 1_000_000
_SECTION = "ros__parameters"
_MAX_NESTING = 20
_WILDCARDS = ("*", "**")
_ONLY_OURS = ("max_linear", "max_angular", "stop_actions", "navigate_action", "real_robot")


def with_params_file(
    given: Mapping[str, Any], parameters: Mapping[str, Parameter], nodes: Collection[str]
) -> dict[str, Any]:
    """The settings that are given, or that the file gives for `nodes`, checked.

    An including launch file hands its own `params_file` down, so sections of other nodes are
    passed over. Whatever may be meant for ours takes effect, or is refused.
    """
    settings = parsed(given, parameters)
    if not (name := settings.get("params_file")):
        return settings
    try:
        sections = list(_sections(_load(Path(name)), ""))
        ours = [(path, values) for path, values in sections if _is_ours(path, values, nodes)]
        found = _merged(ours, parameters, is_shared=len(ours) < len(sections))
        for key in found.keys() & {key for key in parameters if parameters[key].is_path}:
            found[key] = found[key] and Path(name).parent / Path(found[key]).expanduser()
        settings = parsed(found, parameters) | settings
        _check_namespaces([path for path, _ in ours], settings.get("namespace", ""))
    except SettingError as error:
        raise SettingError(f"{name}: {error}") from error
    return settings


class _Loader(yaml.BaseLoader):
    """Leaves every value as text for its parameter to parse, and loses no repeated key."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            raise SettingError(f"it repeats {max(keys, key=keys.count)!r}. Keep only one.")
        return mapping


def _load(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SettingError(f"it is over {MAX_BYTES} bytes, too large for a settings file.")
        if not (content := yaml.load(path.read_bytes(), _Loader)):
            raise SettingError("it is empty. Restore it, or leave out params_file.")
        return content
    except OSError as error:
        raise SettingError(f"{error.strerror}. Check the path.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise SettingError(f"it is not valid YAML: {' '.join(str(error).split())}") from error


def _sections(content: Any, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each node's path with its values. Namespaces may be written as nested keys."""
    if not isinstance(content, dict) or path.count("/") > _MAX_NESTING:
        raise SettingError(f"{path.strip('/') or 'it'} should hold `name: value` lines.")
    loose = {key: value for key, value in content.items() if not isinstance(value, dict)}
    if loose:
        yield path or "/**", loose
    for key in content:
        if key == _SECTION and key not in loose:
            yield path or "/**", content[key]
        elif key not in loose:
            refuse_typos([key], [_SECTION])
            yield from _sections(content[key], f"{path}/{key.strip('/')}")


def _is_ours(path: str, values: dict[str, Any], nodes: Collection[str]) -> bool:
    node = path.rpartition("/")[2]
    if node in (*nodes, *_WILDCARDS):
        return True
    meant = get_close_matches(node.lower().removeprefix("ispace_"), nodes, 1, cutoff=0.8)
    if meant or node.lower().startswith("ispace") or values.keys() & _ONLY_OURS:
        raise SettingError(f"ispace has no node {node!r}. Write {meant[0] if meant else '/**'}.")
    return False


def _merged(
    sections: list[tuple[str, dict[str, Any]]], parameters: Mapping[str, Parameter], is_shared: bool
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for path, values in sections:
        refuse_typos(values, parameters)
        for name, value in values.items():
            if name not in parameters and is_shared and path.endswith(_WILDCARDS):
                continue
            if name not in parameters or name == "params_file":
                raise SettingError(f"there is no setting {name!r}. `--show-args` lists them.")
            if not isinstance(value, str):
                raise SettingError(f"{name} should be one value.")
            if found.setdefault(name, value) != value:
                raise SettingError(f"{name} is both {found[name]} and {value}. Keep only one.")
    return found


def _check_namespaces(paths: list[str], namespace: str) -> None:
    for path in paths:
        pattern = path.rpartition("/")[0]
        if pattern and not fnmatchcase(f"/{namespace}", pattern):
            raise SettingError(
                f"{path} is not in the namespace /{namespace}. Give the namespace, or write /**."
            )
