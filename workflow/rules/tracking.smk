# Makes the rules rerun exactly when their settings, code or inputs change. Snakemake's own triggers
# miss library code, and forget all when .snakemake/ is lost. docs/workflow.md explains the design.

import atexit
import copy
import functools
import tempfile
import time
from contextlib import suppress

from snakemake.exceptions import InputFunctionException
from snakemake.iocontainers import InputFiles

from proxfold.paper.jobs.code import imports_of
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.devices import visible_gpus
from proxfold.paper.jobs.fingerprint import Fingerprint, read_record
from proxfold.paper.jobs.running import Tracking, edited

CONTENTS = Contents()

MOST_REASONS = 5

# The tracked rules as their files declare them, by name.
DECLARED = {}


class TrackedJob:
    """One job of a tracked rule, as the configuration has it."""

    def __init__(self, name, wildcards):
        self.rule, self.wildcards = DECLARED[name], dict(wildcards)
        self.trains = name.startswith("train_")
        self.outputs = self.rule.expand_output(self.wildcards)[0]
        label = "-".join(value for key, value in wildcards if key != "run") or name
        self.record = Path("results", self.wildcards["run"], "records", name, f"{label}.json")

    @functools.cached_property
    def inputs(self):
        """The inputs as they are declared."""
        inputs = self.rule.expand_input(self.wildcards)[0]
        if not all(name for files in (inputs, self.outputs) for name, _ in files._allitems()):
            raise InputError(f"{self.rule.name}: give each input and output a name")
        return inputs

    @functools.cached_property
    def fingerprint(self):
        """All that shapes the result. An input that a job makes counts by that job's fingerprint."""
        params = self.rule.expand_params(self.wildcards, self.inputs, self.outputs, None)[0]
        outside = {str(path): contents_of(path) for path in self.inputs if not maker_of(path)}
        inputs = {
            name: [outside.get(path) or maker_of(path).digest_of(path) for path in as_list(paths)]
            for name, paths in self.inputs.items()
        }
        outputs = list(self.outputs.keys())
        return Fingerprint.of(script_of(self.rule), dict(params.items()), inputs, outputs, outside)

    def digest_of(self, output):
        return f"{self.fingerprint.digest}:{list(self.outputs).index(output)}"


def contents_of(path):
    """Return the digest of a file that no tracked job makes. It must be there before the run."""
    for maker in () if os.path.exists(path) else workflow.rules:
        if maker.is_producer(path):
            raise InputError(f"{path} does not exist yet; run `snakemake {path}` first")
    return CONTENTS.digest(Path(path))


@functools.cache
def job_of(name, wildcards):
    return TrackedJob(name, wildcards)


def job_with(rule, wildcards):
    """Return a rule's job. Its wildcards go in the order of its first output."""
    names = re.findall(r"(?<!\{)\{([A-Za-z_]\w*)", str(rule.output[0]))
    return job_of(rule.name, tuple((name, wildcards[name]) for name in dict.fromkeys(names)))


@functools.cache
def maker_of(path):
    """Return the tracked job that makes a file, or None."""
    for maker in DECLARED.values() if path.startswith("results/") else ():
        if maker.is_producer(path):
            return job_with(maker, maker.get_wildcards(path))
    return None


def jobs_behind(paths):
    """Return the jobs that these files rest on, each after its inputs."""
    found = {}

    def visit(job):
        if job and job not in found:
            for path in job.inputs:
                visit(maker_of(shared(path)))
            found[job] = None

    for path in paths:
        visit(maker_of(shared(path)))
    return list(found)


def histories_of(experiment):
    """Return the history of each training that an experiment's other products rest on."""
    jobs = jobs_behind(path for path in products_of(experiment) if "figures/training_" not in path)
    own = (job for job in jobs if job.wildcards["run"] == PRESET)
    return [str(job.outputs.history) for job in own if "history" in job.outputs.keys()]


@functools.cache
def shared(path):
    """Return the same result in the simplest run that has it, so that points share their work."""
    if job := maker_of(path):
        run = job.wildcards["run"]
        for simpler in RUNS.simpler(run):
            other = path.replace(f"results/{run}/", f"results/{simpler}/", 1)
            # One key may be valid, or have this job, only together with another.
            with suppress(ProxfoldError, InputFunctionException):
                if maker_of(other).fingerprint.digest == job.fingerprint.digest:
                    return other
    return str(path)


def tracked_inputs(rule, wildcards):
    """Return a job's inputs, with a fresh file for each thing that has changed since it last ran."""
    limit_gpus()
    job = job_with(rule, wildcards)
    changes = job.fingerprint.changes(read_record(job.record))
    # The fingerprint holds the contents of files from outside, so their times do not count.
    located = lambda path: shared(path) if maker_of(path) else ancient(str(path))
    inputs = {
        name: located(paths) if isinstance(paths, str) else list(map(located, paths))
        for name, paths in job.inputs.items()
    }
    # Asked now, the answer is the user's alone, and the job is on the list for a cluster's nodes.
    is_forced(job)
    times = [os.path.getmtime(path) for path in job.outputs if os.path.exists(path)]
    if changes and times and workflow.is_main_process:
        inputs["changed"] = list(map(fresh_file, changes[:MOST_REASONS]))
        if max(times) >= os.path.getmtime(inputs["changed"][0]):
            # An output's time lies ahead of the clock, so no file would count as newer.
            workflow.dag.forcefiles.update(job.outputs)
    return inputs


@functools.cache
def fresh_file(change):
    """Write a file that is named after a change, for Snakemake to give as its reason."""
    parts = [
        re.sub(r"[^\w .-]", "_", part)[:200] for part in Path(change).parts if part.strip("./")
    ]
    path = Path(".snakemake", "why", f"{Path(*parts)}.changed")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Snakemake overlooks a newer file whose contents it has seen before.
    path.write_text(str(time.time_ns()))
    return str(path)


@functools.cache
def is_forced(job):
    """Return whether the user forces a job. On a cluster's node, refuse one that was not planned."""
    digest = job.fingerprint.digest
    if workflow.is_main_process:
        dag = workflow.dag
        forced = job.rule in dag.forcerules or not dag.forcefiles.isdisjoint(job.outputs)
        if workflow.non_local_exec:
            print(digest, "forced" if forced else "", file=planned_jobs(), flush=True)
        return forced
    if not (listing := os.environ.get("PROXFOLD_PLANNED")):
        return False
    lines = [line for line in Path(listing).read_text().splitlines() if line.startswith(digest)]
    if not lines:
        raise edited(f"the configuration, code or input of {job.rule.name}")
    return any("forced" in line for line in lines)


@functools.cache
def planned_jobs():
    """Open the list of this run's jobs, which the nodes of a cluster find by their environment."""
    file = tempfile.NamedTemporaryFile("w", prefix="planned-", dir=".snakemake")
    atexit.register(file.close)
    os.environ.update(PROXFOLD_PLANNED=file.name)
    return file


def tracking_of(rule, wildcards):
    job = job_with(rule, wildcards)
    return Tracking(job.fingerprint, job.record, job.trains, is_forced(job))


def in_one_line(function, *arguments):
    """Return a function of the wildcards that reports a fault in the settings without a traceback."""

    def call(wildcards):
        try:
            return function(*arguments, wildcards)
        except (ProxfoldError, InputFunctionException) as error:
            while isinstance(error, InputFunctionException) and error.__context__:
                error = error.__context__
            if isinstance(error, KeyError) and error.args[0] in list(wildcards):
                sys.exit(f"error: a file is asked for whose {error} is not in the configuration")
            if not isinstance(error, ProxfoldError):
                raise
            sys.exit(f"error: {error}")

    return call


def as_list(paths):
    return [paths] if isinstance(paths, str) else paths


def script_of(rule):
    return Path(os.path.abspath(Path(str(rule.basedir), rule.script)))


def track_rules():
    """Track each rule whose script ends in `run`, and give those that train their resources."""
    given = workflow.resource_settings._parsed_overwrite_resources
    for maker in workflow.rules:
        if maker.script and "proxfold.paper.jobs.running.run" in imports_of(script_of(maker)):
            if not (
                maker.log
                and maker.output
                and all(path.startswith("results/{run") for path in maker.output)
            ):
                sys.exit(
                    f"error: {maker.name} needs a log, and outputs that start with results/{{run}}/"
                )
            DECLARED[maker.name] = copy.copy(maker)
            maker._input, maker._params = InputFiles(), maker.params._clone()
            maker.input_modifier = maker.output_modifier
            maker.set_input(unpack(in_one_line(tracked_inputs, maker)))
            maker.set_params(tracking=in_one_line(tracking_of, maker))
        if maker.name.startswith("train_"):
            # A profile sets the resources of all these rules under the name `training`.
            for name in ("training", maker.name):
                maker.resources.update(given.get(name, {}))
        if holds_gpu(maker) and gpus_forbidden():
            maker.resources["gpu"] = 0
        if holds_gpu(maker) and maker.conda_env == ENVIRONMENT:
            maker.conda_env = ENVIRONMENT.removesuffix(".yaml") + "-gpu.yaml"


def holds_gpu(maker):
    """Return whether a rule asks for a GPU."""
    return "gpu" in maker.resources and maker.resources["gpu"].raw not in (0, "0")


def gpus_forbidden():
    """Return whether the run has `--resources gpu=0`, which Snakemake does not tell a cluster's nodes."""
    if workflow.is_main_process:
        limits = workflow.global_resources
        os.environ.update(PROXFOLD_GPUS=str(limits["gpu"].raw if "gpu" in limits else ""))
    return os.environ.get("PROXFOLD_GPUS") == "0"


@functools.cache
def limit_gpus():
    """Run one training at a time on this machine's GPUs, unless `--resources` says how many."""
    if any(map(holds_gpu, workflow.rules)) and workflow.is_main_process and workflow.local_exec:
        if "gpu" not in workflow.global_resources:
            workflow.register_resource("gpu", 1)
        if not workflow.dryrun:
            visible_gpus()
