"""The configurations of one workflow: the user's own, its repeats, and each point of its sweeps."""

import functools
import hashlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from proxfold.base.errors import InputError
from proxfold.base.settings import merged
from proxfold.paper.config import Config, load_config
from proxfold.paper.repeats import Judged

_MAX_NAME = 120


class Runs:
    """Finds each configuration by its run, which is the name of its folder under ``results``.

    The user's own is ``quick``, say. A point is ``quick/sweeps/gaussian.snr_db=5,seed=1``.
    """

    def __init__(self, values: Mapping[str, Any], presets: Path) -> None:
        self._values, self._presets = values, presets
        self.main = load_config(values, presets)
        self._configs = {self.main.preset: self.main}
        self._changes: dict[str, dict[str, Any]] = {self.main.preset: {}}
        for experiment, repeats in self.main.claims.items():
            self._add({"seed": range(self.main.seed + 1, self.main.seed + repeats.seeds)})
            self._add({key: [value] for key, value in repeats.longer.items()})
            if repeats.longer and self.config(self._name(repeats.longer)) == self.main:
                raise InputError(f"configuration: claims.{experiment}.longer changes nothing")
        for name, sweep in self.main.sweeps.items():
            self._add(sweep.over)
            try:
                points = [json.dumps(point) for point in self.points(name).values()]
            except InputError as error:
                cause = str(error).removeprefix("configuration: ")
                raise InputError(f"configuration: sweeps.{name}: {cause}") from None
            if len(set(points)) < len(list(itertools.product(*sweep.over.values()))):
                raise InputError(f"configuration: sweeps.{name}: a value is given twice")

    def config(self, run: str) -> Config:
        """Return a run's validated configuration."""
        if run not in self._changes:
            raise InputError(f"results/{run} is not a point of any sweep in the configuration")
        if run not in self._configs:
            nested = (_nested(key, value) for key, value in self._changes[run].items())
            values = functools.reduce(merged, nested, dict(self._values))
            self._configs[run] = load_config(values, self._presets)
        return self._configs[run]

    def points(self, sweep: str) -> dict[str, dict[str, Any]]:
        """Return the run of each of a sweep's points, with the validated values of its keys."""
        over = self.main.sweeps[sweep].over
        grid = (dict(zip(over, point, strict=True)) for point in itertools.product(*over.values()))
        return {
            run: {key: _value(self.config(run), key, self._changes[run][key]) for key in over}
            for run in map(self._name, grid)
        }

    def repeats(self, run: str, experiment: Judged) -> tuple[list[str], list[str]]:
        """Return the runs of all seeds, and the longer one if any. A sweep's point has one run."""
        repeats = self.main.claims.get(experiment) if run == self.main.preset else None
        if repeats is None:
            return [run], []
        others = [self._name({"seed": self.main.seed + n}) for n in range(1, repeats.seeds)]
        return [run, *others], [self._name(repeats.longer)] if repeats.longer else []

    def simpler(self, run: str) -> Iterator[str]:
        """Yield the runs that change some of this one's keys, those with the fewest first."""
        changes = self._changes.get(run, {})
        for count in range(len(changes)):
            for keys in itertools.combinations(sorted(changes), count):
                yield self._name({key: changes[key] for key in keys})

    def _add(self, over: Mapping[str, Iterable[Any]]) -> None:
        # A job that only some of a point's keys reach lies in the run of those keys alone.
        choices = ([{}, *({key: value} for value in values)] for key, values in over.items())
        for parts in itertools.product(*choices):
            changes: dict[str, Any] = functools.reduce(merged, parts, {})
            self._changes[self._name(changes)] = changes

    def _name(self, changes: Mapping[str, Any]) -> str:
        if not changes:
            return self.main.preset
        name = ",".join(f"{_word(key)}={_word(changes[key])}" for key in sorted(changes))
        return f"{self.main.preset}/sweeps/{name if len(name) <= _MAX_NAME else _word([name])}"


def _word(value: Any) -> str:
    """Return a value as it is if it suits a folder's name, and a digest of it if not."""
    if not isinstance(value, list | Mapping) and re.fullmatch(r"[\w.+-]+", str(value), re.ASCII):
        return "null" if value is None else str(value)
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def _nested(key: str, value: Any) -> dict[str, Any]:
    head, dot, rest = key.partition(".")
    return {head: _nested(rest, value) if dot else value}


def _value(config: Config, key: str, given: Any) -> Any:
    """Return a key's value with the type that the schema gave it."""
    value = to_jsonable_python(config)
    for part in key.split("."):
        value = value.get(part) if isinstance(value, Mapping) else None
    return {name: value[name] for name in given} if isinstance(given, Mapping) else value
