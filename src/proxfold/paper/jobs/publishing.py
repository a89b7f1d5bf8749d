"""Which stored result each stable name under ``results/PRESET`` shows."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.paper.jobs.plan import Job, Plan
from proxfold.paper.jobs.store import Store

SUFFIXES = {
    "figures": (".pdf", ".png"),
    "tables": (".csv", ".md", ".tex", ".html"),
    "reports": ("",),
}


class Table(Settings):
    """Settings of the job that joins a table's rows and renders it."""

    name: str


class Publisher:
    """Maps the products of all experiments to their folders in the store.

    Args:
        store: Learns of every planned job.
        folder: Holds the stable names.
        plans: By the name of their target.
        targets: Returns what this run was asked for, which is known only once rules are matched.
    """

    def __init__(
        self,
        store: Store,
        folder: Path,
        plans: Mapping[str, Plan],
        targets: Callable[[], Collection[str]],
    ) -> None:
        self._store, self._folder, self._plans, self._targets = store, folder, plans, targets
        for plan in plans.values():
            for job in plan.jobs():
                store.folder(job)

    def files(self, *experiments: str) -> list[str]:
        """Return the stable names of these experiments' products."""
        return [
            str(self._folder / kind / f"{name}{suffix}")
            for experiment in experiments
            for kind, suffixes in SUFFIXES.items()
            for name in getattr(self._plans[experiment], kind)
            for suffix in suffixes
        ]

    def models(self) -> dict[str, str]:
        """Return the folder that each shipped model is copied from."""
        jobs = {path: job for plan in self._plans.values() for path, job in plan.models.items()}
        return {str(path): str(self._store.folder(job)) for path, job in jobs.items()}

    def source(self, kind: str, name: str) -> str:
        """Return the folder that a product is copied from."""
        products = {target: getattr(plan, kind) for target, plan in self._plans.items()}
        makers = {target: made[name] for target, made in products.items() if name in made}
        if not makers:
            known = sorted({name for made in products.values() for name in made})
            raise InputError(f"{name} is not among the {kind}: {', '.join(known)}")
        job = self._table(name, makers) if kind == "tables" else next(iter(makers.values()))
        return str(self._store.folder(job))

    def stamp(self, kind: str, name: str) -> str:
        """Return the file in which the copying rule notes its source.

        While the note names another source than today's, it is overwritten. That alone makes
        Snakemake renew a copy that exists, even one that is asked for by its file name.
        """
        stamp = self._folder / ".stamps" / kind / name
        if not stamp.exists() or stamp.read_text().strip() != self.source(kind, name):
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.write_text("out of date")
        return str(stamp)

    def _table(self, name: str, parts: Mapping[str, Collection[Job]]) -> Job:
        """Join the rows of the experiments asked for, and of the others where they are current.

        So ``snakemake images`` fills ``claims.csv`` without training the other paper's networks.
        """
        targets = set(self._targets())
        asked = targets if targets <= self._plans.keys() and targets & parts.keys() else parts
        joined = [
            job
            for target, jobs in parts.items()
            if target in asked or all(self._store.folder(job).exists() for job in jobs)
            for job in jobs
        ]
        return Job("assemble_table", name, Table(name=name), {"parts": joined})
