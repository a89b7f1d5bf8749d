"""Frozen, validated settings, and one-line messages for those that fail."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from proxfold.base.errors import InputError
from proxfold.base.text import read_text

_MAX_BYTES = 2**20
_HASH_AFTER_TEXT = re.compile(r" +#\S| # \d+\s*?[\r\n\0]")
_HASH_BEFORE_NUMBER = re.compile(r" +#\d")


class Settings(BaseModel):
    """Base of all settings: frozen, finite, and with no unknown key."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Any, source: str | Path) -> Self:
        """Validate values, naming their source and each faulty key in one line."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = "; ".join(_describe(fault) for fault in error.errors())
            raise InputError(f"{source}: {faults}") from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Return a validated copy with nested changes applied."""
        return self.parse(merged(self.model_dump(), changes), "override")

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, values: Any) -> Any:
        fields = cls.model_fields
        for key, value in values.items() if isinstance(values, Mapping) else ():
            if key not in fields:
                near = difflib.get_close_matches(str(key).lower(), fields, n=1)
                hint = f"did you mean {near[0]}?" if near else f"known: {', '.join(fields)}"
                raise ValueError(f"unknown key {key!r} ({hint})")
            kinds = (fields[key].annotation, *get_args(fields[key].annotation))
            # Pydantic would take True for the number 1.
            if isinstance(value, bool) and bool not in kinds:
                raise ValueError(f"{key} cannot be {str(value).lower()}")
            if isinstance(value, _BeforeHash) and (str in kinds or Path in kinds):
                raise ValueError(
                    f"{key} would end at its #, which starts a comment; put the text in quotes"
                )
        return values


def _describe(fault: Mapping[str, Any]) -> str:
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "missing":
        return f"{key} is missing"
    if fault["type"] == "value_error":
        message = str(fault["ctx"]["error"])
    else:
        message = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, got {fault['input']!r:.60}"
    return f"{key}: {message}" if key else message


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay changes over base: mappings merge key by key, and all else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if nested else value
    return result


class _BeforeHash(str):
    """An unquoted value whose line goes on with ``#7``, which YAML takes for a comment."""


class _TextLoader(yaml.SafeLoader):
    """Leaves every value but null as text, so that ``0620`` and ``1.10`` reach the schema whole."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, form) for tag, form in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen, cut = set(), {}
        for key, value in node.value:
            if str(key.value) in seen:  # PyYAML would keep the last in silence.
                problem = f"{key.value} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
            if isinstance(value, yaml.ScalarNode) and not value.style and value.value != "null":
                hash_sign = _HASH_AFTER_TEXT if value.value else _HASH_BEFORE_NUMBER
                end: Any = value.end_mark
                if hash_sign.match(end.buffer, end.pointer):
                    cut[str(key.value)] = _BeforeHash(value.value)
        return super().construct_mapping(node, deep) | cut


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a file of ``key: value`` lines. Values stay text or None, until settings parse them."""
    try:
        values = yaml.load(read_text(path, _MAX_BYTES), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        cause = error if isinstance(error, InputError) else "is not a YAML text file"
        raise InputError(f"{path}: {cause}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected lines of the form `key: value`")
    return values
