"""Removes the stored results that no preset refers to."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from proxfold.base.errors import InputError
from proxfold.paper.config import load_config
from proxfold.paper.experiments import plan_experiments
from proxfold.paper.jobs.publishing import Publisher
from proxfold.paper.jobs.store import Store


def wanted_folders(values: Mapping[str, Any], workflow: Path, results: Path) -> set[Path]:
    """Return the folders that any preset needs, under the user's configuration."""
    store, joined = Store(results / "store", workflow / "scripts"), set()
    for preset in sorted(path.name for path in (workflow / "presets").iterdir() if path.is_dir()):
        stamps = results / preset / ".stamps"
        try:
            config = load_config({**values, "preset": preset}, workflow / "presets")
            Publisher(store, results / preset, plan_experiments(config), list)
        except InputError:
            # A preset may need inputs that this user never had. If it has been run, stop.
            if stamps.exists():
                raise
        joined |= {
            Path(stamp.read_text().strip()) for stamp in stamps.glob("tables/*") if not stamp.suffix
        }
    return store.folders() | joined


def remove_others(results: Path, wanted: Collection[Path]) -> Iterator[Path]:
    """Remove every other folder of the store, with its log and its checkpoint, and yield each."""
    for folder in sorted((results / "store").glob("*/[!.]*")):
        if folder not in wanted:
            # Without its name first, so that an interruption leaves no half of a result.
            doomed = folder.parent / ".work" / f"{folder.name}.removed.d"
            doomed.parent.mkdir(exist_ok=True)
            folder.rename(doomed)
            (results / "logs" / folder.parent.name / f"{folder.name}.log").unlink(missing_ok=True)
            yield folder
    for scratch in (results / "store").glob("*/.work/*.d"):
        if scratch.parent.parent / scratch.stem not in wanted:
            shutil.rmtree(scratch)
