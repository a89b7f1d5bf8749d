"""Gives each job a folder whose name holds a digest of everything that makes its result."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from proxfold.base.errors import InputError
from proxfold.paper.jobs.code import code_of
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.plan import Job


class Store:
    """The folders ``ROOT/SCRIPT/LABEL-DIGEST``, and the jobs that fill them.

    The digest covers the job's settings, its code, the versions of its libraries and the digests of
    its inputs. A result is thus current exactly when its folder exists.
    """

    def __init__(self, root: Path, scripts: Path) -> None:
        self.root, self._scripts = root, scripts
        self._contents = Contents(root / "contents.json")
        self._folders: dict[Job, Path] = {}
        self._by_digest: dict[str, Path] = {}
        self._orders: dict[Path, dict[str, Any]] = {}

    def folder(self, job: Job) -> Path:
        """Return the job's folder, and make it and all that it needs known to the rules."""
        if job not in self._folders:
            self._folders[job] = self._add(job)
        return self._folders[job]

    def folders(self) -> set[Path]:
        """Return the folders of all jobs that are known."""
        return set(self._orders)

    def inputs(self, script: str, name: str) -> list[str]:
        """Return the paths that a job reads."""
        return [path for paths in self._order(script, name)["inputs"].values() for path in paths]

    def order(self, script: str, name: str) -> str:
        """Return, as JSON, all that the job's script is told."""
        return json.dumps(self._order(script, name))

    def _add(self, job: Job) -> Path:
        sources = {
            name: list(value) if isinstance(value, Sequence) else [value]
            for name, value in job.inputs.items()
        }
        code = code_of(self._scripts / f"{job.script}.py")
        order = {
            "settings": job.settings.model_dump(mode="json"),
            "code": code.digest,
            "versions": code.versions,
        }
        upstream = {name: [self._digest(item) for item in items] for name, items in sources.items()}
        text = json.dumps([job.script, order, upstream], sort_keys=True)
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        if digest not in self._by_digest:
            # Equal jobs share a folder, whatever their labels are or were.
            label = re.sub(r"[^\w.]+", "_", job.label, flags=re.ASCII)
            home = self.root / job.script
            folder = next(home.glob(f"*-{digest}"), home / f"{label}-{digest}")
            paths = {
                name: [str(self.folder(item) if isinstance(item, Job) else item) for item in items]
                for name, items in sources.items()
            }
            outside = (
                item for items in sources.values() for item in items if isinstance(item, Path)
            )
            contents = {str(path): self._digest(path) for path in outside}
            self._orders[folder] = {**order, "inputs": paths, "contents": contents}
            self._by_digest[digest] = folder
        return self._by_digest[digest]

    def _digest(self, source: Job | Path) -> str:
        if isinstance(source, Job):
            return self.folder(source).name.rpartition("-")[2]
        return self._contents.digest(source)

    def _order(self, script: str, name: str) -> dict[str, Any]:
        try:
            return self._orders[self.root / script / name]
        except KeyError:
            raise InputError(
                f"{script}/{name} is not a job of the present configuration and code. "
                "If they were edited during this run, start it again."
            ) from None
