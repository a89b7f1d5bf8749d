"""JAX gives the results that TensorFlow gives."""

import os
import subprocess
import sys

import numpy as np


def results():
    from proxfold.photothermal.lbista import Lbista
    from proxfold.photothermal.measurement import Measurement
    from proxfold.photothermal.recipe import Recipe
    from proxfold.photothermal.self_tuned import solve

    plate = {
        "pixel_mm": 0.3,
        "thickness_mm": 3,
        "diffusivity_mm2_s": 16,
        "pulse_s": 0.05,
        "geometry": "transmission",
    }
    scene = {"shots": 6, "defect_width_mm": 1, "defect_pnz": 0.05, "snr_db": 20}
    recipe = Recipe(
        problem={"plate": plate, "columns": 64, "times_s": [0.165], "scene": scene},
        architecture={"kind": "lbfista", "tied": False, "layers": 1},
        filters={"wiener": True},
        schedule={
            "kind": "layerwise",
            "steps": 6,
            "batch": 2,
            "learning_rate": 0.01,
            "refinements": [0.5, 0.1],
            "patience": 3,
        },
        seed=0,
    )
    lbista = Lbista(recipe)
    thermograms = np.sin(np.arange(6 * 64).reshape(6, 64) / 9) ** 2
    measurement = Measurement.of_thermograms(thermograms, recipe.problem.plate, 0.165)
    before = lbista.measure(measurement)
    lbista.train()
    return np.stack([before, lbista.measure(measurement), solve(measurement, "nonneg_fista", 30)])


def test_training_and_solving_agree(tmp_path):
    command = [sys.executable, __file__, tmp_path / "jax.npy"]
    subprocess.run(command, env=os.environ | {"KERAS_BACKEND": "jax"}, check=True)
    ours = results()
    assert np.abs(ours[1] - ours[0]).max() > 0.01 * ours[0].max()
    np.testing.assert_allclose(np.load(tmp_path / "jax.npy"), ours, atol=1e-3 * ours[0].max())


if __name__ == "__main__":
    np.save(sys.argv[1], results())
    assert "tensorflow" not in sys.modules
