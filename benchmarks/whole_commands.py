"""Times a command in a process of its own, start-up included."""

import os
import resource
import subprocess
import sys


def time_command(label: str, *arguments: object, status: int = 0) -> None:
    """Print the CPU time and the peak memory of ``proxfold ARGUMENTS``."""
    process = subprocess.Popen(["proxfold", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{label} did not end with status {status}")
    print_cost(label, usage.ru_utime + usage.ru_stime, usage)


def print_cost(label: str, seconds: float, usage: resource.struct_rusage) -> None:
    """Print a CPU time and a process's peak memory."""
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"  {label:<22}{seconds:>8.2f} CPU-s{gigabytes:>7.2f} GB", flush=True)
