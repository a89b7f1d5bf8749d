# Reads the configuration, and defines the few words that the rules are written in.

import os
import re
import sys
from pathlib import Path

import proxfold
from proxfold.base.errors import InputError, ProxfoldError
from proxfold.paper.config import read_values
from proxfold.paper.figure_settings import Style
from proxfold.paper.names import NAME_PATTERN
from proxfold.paper.runs import Runs

# envs/proxfold.post-deploy.sh links this very package into the conda environment.
os.environ.update(PROXFOLD_PACKAGE=str(Path(proxfold.__file__).parent))

WORKFLOW = Path(workflow.basedir) / "workflow"

ENVIRONMENT = str(Path(workflow.basedir) / "envs" / "proxfold.yaml")

# Snakemake's own `configfile` directive would read 0620 as 400, and let a repeated key pass.
try:
    files = [*map(Path, workflow.overwrite_configfiles)]
    if not workflow.config_settings.replace_workflow_config:
        files.insert(0, Path("config.yaml"))
    RUNS = Runs(read_values(files, workflow.config_settings.config or {}), WORKFLOW / "presets")
except ProxfoldError as error:
    sys.exit(f"error: {error}")

CONFIG = RUNS.main

PRESET = CONFIG.preset

config.update(preset=PRESET, captions=str(WORKFLOW / "report"))

# The shipped models, by name: the file that training makes, and the package's file that it replaces.
SHIPPED_MODELS = {}


# A run is a folder under results/: the preset's, or that of a point of a sweep.
wildcard_constraints:
    run=rf"{re.escape(PRESET)}(?:/sweeps/[^/]+)?",
    network=r"\w+",
    problem=NAME_PATTERN,


def config_of(wildcards):
    """Return the configuration of a job's run."""
    return RUNS.config(wildcards.run)


def figure_style(wildcards):
    """Return the `style` that every script that draws takes."""
    return Style.of(CONFIG.figures, PRESET)


def each(pattern, **values):
    """Return an input function that expands a pattern over lists, or over functions that give them."""

    def paths(wildcards):
        lists = {
            key: value(wildcards) if callable(value) else value for key, value in values.items()
        }
        return expand(pattern, **dict(wildcards.items()) | lists)

    return paths


def outputs_under(folder, **values):
    """Return an input function for all that any rule writes directly under a folder.

    So a new method joins a comparison by the path of its output alone.
    """

    def paths(wildcards):
        outputs = (path for maker in workflow.rules for path in getattr(rules, maker.name).output)
        names = [Path(path).name for path in outputs if path.rpartition("/")[0] == folder]
        return each(f"{folder}/{{name}}", **values, name=names)(wildcards)

    return paths


def figure(name):
    """Return a figure's files, as the output of a rule."""
    stem = f"results/{{run}}/figures/{name}"
    return [f"{stem}.pdf", in_report(f"{stem}.png", name, "Figures")]


def table(name):
    """Return a table's files, as the output of a rule."""
    stem = f"results/{{run}}/tables/{name}"
    page = in_report(f"{stem}.html", name, "Tables")
    return [f"{stem}.csv", f"{stem}.md", f"{stem}.tex", page]


def figures(*names):
    """Return the files of the preset's figures, as the input of a target."""
    return [str(path).replace("{run}", PRESET) for name in names for path in figure(name)]


def tables(*names):
    """Return the files of the preset's tables, as the input of a target."""
    return [str(path).replace("{run}", PRESET) for name in names for path in table(name)]


def in_report(path, name, category):
    """Put a file into `snakemake --report`, if workflow/report has a caption of its name.

    Names such as sweep_{sweep} share the caption of their first part, or else each has its own.
    """
    caption = WORKFLOW / "report" / f"{name.partition('_{')[0]}.rst"
    if not caption.exists():
        if "{" not in name:
            return path
        caption = WORKFLOW / "report" / "by_name.rst"

    def section(wildcards):
        if wildcards.run != PRESET:
            return "Points of sweeps"
        return "Claims" if name.format(**wildcards) == "claims" else category

    return report(
        path,
        caption=str(caption),
        category=section,
        labels={"name": name, "run": "{run}"},
    )


def products_of(*experiments):
    """Return what these experiments' targets ask for."""
    return [str(path) for name in experiments for path in getattr(rules, name).input]


def chosen_experiments():
    """Return the experiments that the configuration asks for."""
    if unknown := set(CONFIG.experiments or ()) - set(EXPERIMENTS):
        sys.exit(
            f"error: configuration: experiments: unknown {', '.join(sorted(unknown))} "
            f"(known: {', '.join(EXPERIMENTS)})"
        )
    return [name for name in EXPERIMENTS if name in (CONFIG.experiments or EXPERIMENTS)]


def parts_of(joint):
    """Return the tables such as nmse_gaussian, of which a joint table such as nmse is made."""
    names = {name: tables(f"{joint}_{name}")[0] for name in chosen_experiments()}
    return [path for name, path in names.items() if path in products_of(name)]


def swept_table(sweep):
    """Return the name of the table that a sweep collects from each point."""
    entry, fault = CONFIG.sweeps[sweep], f"error: configuration: sweeps.{sweep}"
    if entry.target not in EXPERIMENTS:
        sys.exit(f"{fault}: target must be one of {', '.join(EXPERIMENTS)}, got {entry.target!r}")
    known = [Path(path).stem for path in products_of(entry.target) if path.endswith(".csv")]
    for name in [entry.table] if entry.table else [f"nmse_{entry.target}", entry.target, *known]:
        if name in known:
            return name
    sys.exit(f"{fault}: table must be one that {entry.target} makes: {', '.join(known) or 'none'}")
