"""What a job's record says of how a result was made, beyond the job's settings and inputs."""

import json
import platform
import resource
import subprocess
import sys
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import proxfold


def provenance(device: str) -> dict[str, Any]:
    """Return the commit, the machine, and what this process has cost so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "commit": _commit(),
        "python": platform.python_version(),
        "device": f"{device} ({platform.machine()})",
        "cpu_s": round(time.process_time(), 1),
        "peak_memory_mb": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
    }


def commit_of(checkout: Path) -> str:
    """Return the commit, marked if files differ from it. The results that a run replaces do not."""
    head, changes = (
        subprocess.check_output(["git", *arguments], cwd=checkout, text=True).strip()
        for arguments in (["rev-parse", "HEAD"], ["diff", "HEAD", "--name-only", "--", ":!results"])
    )
    return f"{head}-dirty" if changes else head


def _commit() -> str:
    """Return the checkout's commit, or else where the installed package came from."""
    root = Path(proxfold.__file__).resolve().parents[2]
    if (root / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            return commit_of(root)
    with suppress(metadata.PackageNotFoundError):
        package = metadata.distribution("proxfold")
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        return str(origin.get("vcs_info", {}).get("commit_id", f"release {package.version}"))
    return "unknown"
