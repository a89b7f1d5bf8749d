"""Inspects a plate: the library function behind ``proxfold reconstruct``."""

from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import get_args

import numpy as np
from scipy import fft

from proxfold.base.errors import InputError
from proxfold.base.files import sha256_of
from proxfold.core.classical import ClassicalName
from proxfold.inspection.blind.method import find_blind
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.findings import Findings, judge
from proxfold.inspection.light.method import KNOWN_LIGHT, find_with_light
from proxfold.inspection.light.reading import read_light
from proxfold.inspection.measuring import measure_video
from proxfold.inspection.progress import tracked
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import Surface
from proxfold.inspection.thermograms import measure_thermograms
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.reconstruct import DEFAULT_METHOD
from proxfold.recordings.shots import Shots


@dataclass(frozen=True)
class Inspection:
    """All that a report shows.

    Attributes:
        shots: The input.
        hashes: The SHA-256 of each file of the input, of the light and of a model.
    """

    setup: Setup
    shots: Shots
    hashes: dict[Path, str]
    evidence: Evidence
    findings: Findings

    @property
    def residual(self) -> np.ndarray | None:
        """What no pattern could explain, (shots, positions), in units of the noise."""
        if (measurement := self.evidence.measurement) is None:
            return None
        beyond = np.arange(len(measurement.gains)) >= measurement.band
        return fft.idct(measurement.modes * beyond, norm="ortho") / measurement.noise


def inspect_plate(
    inputs: Sequence[Path], setup: Setup, method: str | None = None, model: Path | None = None
) -> Inspection:
    """Read, reduce and check a recording, and find its defects.

    Args:
        inputs: One file, a file for each shot, or a folder of files or of folders of frames.
        setup: Describes the plate and the input.
        method: As for ``photothermal.reconstruct``, or ``known_light``. That is the default if the
            set-up has ``light``.
        model: A trained model's file.
    """
    _require_method(method, model, setup)
    shots = Shots(inputs, setup)
    known = setup.light if not model and (method or KNOWN_LIGHT).lower() == KNOWN_LIGHT else None
    light = read_light(known, shots, setup) if known else None
    files = [*shots.listing.files, *(known.files if known else []), *([model] if model else [])]
    # Hashing takes longer than the reduction, so it runs beside all else.
    with ThreadPool(1) as pool:
        digests = pool.imap(sha256_of, files)
        evidence = (measure_video if setup.is_video else measure_thermograms)(shots, setup)
        if evidence.objection:
            surface = Surface(None, no_calls=evidence.objection)
        elif light:
            surface = find_with_light(evidence, setup, light)
        else:
            surface = find_blind(evidence, setup, method, model)
        findings = judge(surface, evidence, setup)
        hashes = dict(zip(files, tracked(digests, len(files), "Hashing files"), strict=True))
    return Inspection(setup, shots, hashes, evidence, findings)


def _require_method(method: str | None, model: Path | None, setup: Setup) -> None:
    """Refuse a mistyped method or an unreadable model before a long reduction, not after it."""
    known = (DEFAULT_METHOD, KNOWN_LIGHT, *get_args(ClassicalName))
    if model:
        ModelFile.load(model)
    elif method and method.lower() not in known:
        raise InputError(f"method {method!r} is not one of {', '.join(known)}; others need --model")
    elif method and method.lower() == KNOWN_LIGHT and not setup.light:
        raise InputError(f"method {KNOWN_LIGHT} needs the key `light` in the set-up")
