"""Frozen, validated settings, and one-line messages for those that fail."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from proxfold.base.errors import InputError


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
            # YAML reads `yes` and `on` as True, which pydantic would take for the number 1.
            kind = fields[key].annotation
            if isinstance(value, bool) and bool not in (kind, *get_args(kind)):
                raise ValueError(f"{key} cannot be {str(value).lower()}")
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


class _UniqueKeyLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would keep the last in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"{key.value} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a file of ``key: value`` lines."""
    try:
        values = yaml.load(path.read_bytes(), _UniqueKeyLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not a YAML text file in UTF-8") from None
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected lines of the form `key: value`")
    return values
