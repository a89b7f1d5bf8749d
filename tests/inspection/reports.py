"""Inspections with made-up findings of every kind, and ways to read a report."""

import base64
import dataclasses
import functools
import gzip
import json
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from proxfold.inspection.areas import covered
from proxfold.inspection.evidence import Cooling
from proxfold.inspection.findings import judge
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.surface import AREA, Absorption, Reason, Surface
from proxfold.photothermal.measurement import Measurement
from proxfold.recordings.shots import Shots
from tests.inspection.plates import filmed, stored


@functools.cache
def _real():
    with tempfile.TemporaryDirectory() as folder:
        return inspect_plate(*stored(Path(folder), filmed()))


def invented(folder, defects=50, image=(8, 1280), shots=20, spots=False, **changes):
    """Return an inspection with many defects, a flaw, a mask and noise in every map.

    Stripes come with a probability, and spots with a measured absorption.
    """
    stored_image = image[::-1] if changes.get("stripes") == "horizontal" else image
    inputs, setup = stored(folder, np.zeros((shots, 1, *stored_image), np.uint8), **changes)
    recording, rng = Shots(inputs, setup), np.random.default_rng(0)
    shape = rows, columns = recording.shape[1:]
    height, width = np.multiply(shape, setup.pixel_mm)
    table = _defects(defects, width, height, spots, rng)
    flaws = pd.DataFrame([[0.86 * width, 0.93 * width, 0, height / 2]], columns=AREA)
    flawed = covered(flaws, shape, setup.pixel_mm)
    more, less = (
        covered(table[table["absorbs"] == kind], shape, setup.pixel_mm) for kind in ("more", "less")
    )
    unlit, masked = np.zeros((2, *shape), bool)
    unlit[:, : columns // 20], masked[: rows // 2, -columns // 20 :] = True, True
    value = np.where(unlit, np.nan, 1 + 3 * more - 0.6 * less + rng.normal(0, 0.03, shape))
    probability = np.clip((more | less) + rng.normal(0, 0.02, shape), 0, 1)
    fitted = pd.DataFrame({"quantity": ["offset (mm)"], "value": [0.0512]})
    by_shot = pd.DataFrame({"shot": range(shots), "shift_mm": rng.normal(0, 0.05, shots)})
    surface = Surface(
        "invented",
        probability.mean(axis=0),
        threshold=0.5,
        map=probability,
        defects=table,
        doubts={Reason.UNLIT: unlit},
        absorption=Absorption(value, 0.9 * value, 1.1 * value) if spots else None,
        tables={"light": fitted, "light_of_each_shot": by_shot} if spots else {},
    )
    lines = rng.normal(size=(shots, columns))
    evidence = dataclasses.replace(
        _real().evidence,
        measurement=Measurement.of_thermograms(lines, setup.plate, 0.17),
        rereading=SimpleNamespace(numbers=np.arange(shots)),
        thermograms=lines,
        thermogram_shots=np.arange(shots),
        picture=rng.normal(size=shape),
        doubts={Reason.MASKED: masked, Reason.COOLING: flawed},
        cooling=Cooling(0.01 * rng.random(shape) + 0.1 * flawed, 0.03, flaws.assign(strength=0.11)),
    )
    return dataclasses.replace(
        _real(),
        setup=setup,
        shots=recording,
        hashes={folder / f"shot_{n}.npy": rng.bytes(32).hex() for n in range(shots)},
        evidence=evidence,
        findings=judge(surface, evidence, setup),
    )


def _defects(count, width, height, spots, rng):
    step = 0.75 * width / max(count, 1)
    left = 0.08 * width + step * (np.arange(count) + 0.3 * rng.random(count))
    size = min(1.5, height / 8) if spots else min(step / 2, 1)
    top = rng.uniform(0, height - size, count) if spots else 0
    lengths = {"left": left, "right": left + size, "width": size}
    return pd.DataFrame(
        {f"{name}_mm": value for name, value in lengths.items()}
        | {f"{name}_low_mm": value - 0.1 for name, value in lengths.items()}
        | {f"{name}_high_mm": value + 0.1 for name, value in lengths.items()}
        | {"top_mm": top, "bottom_mm": top + size if spots else height, "confidence": 0.97}
        | {"absorbs": np.where(np.arange(count) % 5 == 4, "less", "more")}
        | {"contrast": np.where(np.arange(count) % 5 == 4, 0.4, 4)}
    )


def figures_in(page):
    """Return the figures that a page's script will draw."""

    def unpacked(value):
        if "halves" not in value:
            return value
        halves = np.frombuffer(base64.b64decode(value["halves"]), "<f2")
        return halves.astype(float).reshape(value["shape"]) * value["scale"]

    text = gzip.decompress(base64.b64decode(re.search('id="figures">([^<]*)', page)[1]))
    return json.loads(text, object_hook=unpacked)


def text_of(page, element):
    """Return the words in the element with some id, which must not hold another of its kind."""
    inner = re.search(rf'<(\w+) id="{element}"[^>]*>(.*?)</\1>', page, re.DOTALL)[2]
    return " ".join(re.sub("<[^>]*>", " ", inner).split())
