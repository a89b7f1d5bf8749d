"""Everything that shapes a job's result, and how it differs from what the last run recorded."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_jsonable_python

from proxfold.paper.jobs.code import Code, code_of


@dataclass(frozen=True)
class Fingerprint:
    """Equal fingerprints give equal results, wherever the files lie.

    Attributes:
        script: The job's script.
        modules: Those that define the classes of its parameters.
        settings: Its parameters, as JSON has them.
        code: The code that it runs.
        inputs: By name, a digest of each file: of the job that makes it, or else of its contents.
        outputs: Their names.
        outside: The digests of the inputs that no job makes, by their path.
    """

    script: Path
    modules: tuple[str, ...]
    settings: dict[str, Any]
    code: Code
    inputs: dict[str, list[str]]
    outputs: list[str]
    outside: dict[str, str]

    @classmethod
    def of(
        cls,
        script: Path,
        params: Mapping[str, Any],
        inputs: dict[str, list[str]],
        outputs: list[str],
        outside: dict[str, str],
    ) -> Self:
        """Return the fingerprint of a script with these parameters."""
        modules = tuple(sorted({type(value).__module__ for value in params.values()}))
        settings = to_jsonable_python(dict(params))
        return cls(script, modules, settings, code_of(script, modules), inputs, outputs, outside)

    @cached_property
    def digest(self) -> str:
        """The whole fingerprint in twelve characters."""
        parts = [self.settings, self.code, self.inputs, sorted(self.outputs)]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]

    def record(self) -> dict[str, Any]:
        """Return what a finished job stores beside its result."""
        return {
            "digest": self.digest,
            "settings": self.settings,
            "inputs": self.inputs,
            "code": self.code.files,
            "versions": self.code.versions,
        }

    def changes(self, record: Mapping[str, Any]) -> list[str]:
        """Return the keys, files and libraries that differ from a record; none if it is current."""
        if record.get("digest") == self.digest:
            return []
        if not record:
            return ["record"]
        paths = {digest: path for path, digest in self.outside.items()}
        found = list(_differences(self.settings, record["settings"]))
        for name in _differences(self.inputs, record["inputs"]):
            new = set(self.inputs.get(name, [])) - set(record["inputs"].get(name, []))
            found += sorted(paths[digest] for digest in new & paths.keys()) or [f"input.{name}"]
        found += _differences(self.code.files, record["code"])
        found += _differences(self.code.versions, record["versions"], "version.")
        return found or ["output"]


def read_record(path: Path) -> dict[str, Any]:
    """Return a job's record, which is empty if the job has not finished."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError, ValueError:
        return {}


def _differences(new: Mapping[str, Any], old: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*new, *old]):
        ours, theirs = new.get(key, ...), old.get(key, ...)
        if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            yield from _differences(ours, theirs, f"{prefix}{key}.")
        elif ours != theirs:
            yield f"{prefix}{key}"
