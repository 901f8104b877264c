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


_Loader.add_constructor("tag:yaml.org,2002:opencv-matrix", _Loader.construct_yaml_map)  # type: ignore[type-var]


@contextmanager
def blaming(path: Path | str) -> Iterator[None]:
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


def read_mapping(path: Path) -> dict[Any, Any]:
    """The file's top-level mapping. An empty file is an empty one."""
    with blaming(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES} bytes, too large for a settings file.")
        # OpenCV writes a directive that YAML does not allow.
        text = path.read_text(encoding="utf-8-sig").replace("%YAML:", "#YAML:", 1)
        try:
            content = yaml.load(text, _Loader)
        except yaml.YAMLError as error:
            cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
            raise InputError(f"it is not valid YAML: {cause}") from error
        if not isinstance(content, dict | None):
            raise InputError("it should hold `name: value` lines.")
        _check_size(content)
        return content or {}


def read_model(path: Path, model: type[Model]) -> Model:
    """The file, checked against a schema."""
    content = read_mapping(path)
    with blaming(path):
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
