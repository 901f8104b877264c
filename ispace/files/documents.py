"""YAML that people type, read with errors that name the place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from ispace_hand.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

MAX_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 200_000  # counting each use of an alias


class _Loader(yaml.SafeLoader):
    """Safe YAML plus OpenCV's matrices, in which a repeated key is an error and not a loss."""

    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise InputError(f"it nests more than {MAX_NESTING} levels deep. Flatten it.")
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(node, yaml.MappingNode):
            names = set()
            for key, _ in node.value:
                if str(key.value) in names:
                    line = key.start_mark.line + 1
                    raise InputError(f"line {line} repeats {key.value!r}. Keep only one.")
                names.add(str(key.value))
        return node


def _whole_number(loader: _Loader, node: yaml.ScalarNode) -> int:
    """YAML 1.1 reads a heading of 045 as octal, which makes it 37."""
    is_decimal = node.value.lstrip("+-").isdecimal()
    return int(node.value) if is_decimal else int(loader.construct_yaml_int(node))


_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)
_Loader.add_constructor("tag:yaml.org,2002:opencv-matrix", _Loader.construct_yaml_map)  # type: ignore[type-var]


@contextmanager
def naming_errors(path: Path | str) -> Iterator[None]:
    """Names the file in any error that its content or its absence causes."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{path}: {place + ': ' if place else ''}{cause}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def read_text(path: Path) -> str:
    """A settings file's text, with its own line ends."""
    with naming_errors(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES} bytes, too large for a settings file.")
        return path.read_bytes().decode("utf-8-sig")


def parse_mapping(text: str) -> dict[Any, Any]:
    """The text's top-level mapping. An empty text is an empty one."""
    try:
        # OpenCV writes a directive that YAML does not allow.
        content = yaml.load(text.replace("%YAML:", "#YAML:", 1), _Loader)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise InputError(f"it is not valid YAML: {cause}") from error
    if not isinstance(content, dict | None):
        raise InputError("it should hold `name: value` lines.")
    _check_size(content)
    return content or {}


def read_mapping(path: Path) -> dict[Any, Any]:
    """The file's top-level mapping."""
    text = read_text(path)
    with naming_errors(path):
        return parse_mapping(text)


def read_model(path: Path, model: type[Model]) -> Model:
    """The file, checked against a schema."""
    content = read_mapping(path)
    with naming_errors(path):
        return model.model_validate(content)


def _check_size(content: Any) -> None:
    pending = [content]
    for _ in range(MAX_VALUES):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
    raise InputError(f"it expands to over {MAX_VALUES} values. Remove the nested aliases.")
