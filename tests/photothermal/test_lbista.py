"""Each fast path against the plain transcription of the paper's equations."""

from pathlib import Path

import numpy as np
import pytest
from scipy import fft

from benchmarks import plain
from proxfold.core.classical import Classical
from proxfold.core.operators import Blur
from proxfold.core.solver import Solver
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.recipe import Recipe
from proxfold.photothermal.rotation import principal_directions, representative_shots, rotate

JOINT = {"kind": "joint", "steps": 1, "batch": 2, "learning_rate": 0.03}


def network(problem, architecture, **rest):
    return Lbista(
        Recipe(problem=problem, architecture=architecture, **{"schedule": JOINT, "seed": 0} | rest)
    )


def all_modes(problem):
    whole = Sampler(problem.changed({"band_limited": False}))
    return whole.gains.astype(float), whole.draw(np.random.default_rng(0)).modes.astype(float)


def assert_close(ours, expected, tolerance=1e-4):
    assert np.linalg.norm(ours - expected) < tolerance * np.linalg.norm(expected)


def test_band_limit_and_rotation_leave_bistas_iterates_as_they_are(structured):
    (gains, modes), band = all_modes(structured), len(Sampler(structured).gains)
    settings = Classical(method="bista", steps=40, threshold=0.004, step=2**0.5)
    rotated, back = rotate(modes[:, :band])
    assert len(rotated) == band < 64
    ours = back(Solver(Blur(gains[:band], 1280), settings)(rotated))
    assert_close(ours, plain.bista(gains, fft.idct(modes, norm="ortho"), 0.5**0.5, 0.004, 40), 2e-4)


@pytest.mark.parametrize(("kind", "method"), [("lbista", "bista"), ("lbfista", "fista")])
@pytest.mark.parametrize("tied", [True, False])
def test_an_untrained_network_is_its_classical_solver(small, kind, method, tied):
    lbista = network(small, {"kind": kind, "tied": tied, "layers": 5}, filters={"step": 1})
    modes = lbista.sampler.draw(np.random.default_rng(0)).modes
    solver = Solver(
        Blur(lbista.sampler.gains, small.columns),
        Classical(method=method, steps=5, threshold=0.004),
    )
    for ours, classical in zip(
        lbista.layers(modes), solver.iterates(modes, range(1, 6)), strict=True
    ):
        assert_close(ours, classical)


@pytest.mark.parametrize(
    ("kind", "tied", "filters"),
    [
        ("lbista", True, {}),
        ("lbista", False, {"wiener": True, "bands": 3}),
        ("lbfista", True, {"wiener": True}),
        ("elastic_net", False, {"bands": 2}),
        ("fast_elastic_net", False, {"wiener": True, "bands": 2}),
    ],
)
def test_any_weights_give_what_the_papers_equations_give(small, kind, tied, filters):
    lbista, rng = (
        network(small, {"kind": kind, "tied": tied, "layers": 4}, filters=filters),
        np.random.default_rng(0),
    )
    net, columns, band = lbista.network, small.columns, len(lbista.sampler.gains)
    for parameter in net.parameters:
        factor, offset = rng.uniform([0.2, 0], [0.4, 0.05], (*parameter.multiple.shape, 2)).T
        parameter.multiple = np.float32(parameter.multiple * factor + offset)
    ridges = [float(shrinkage.ridge.value) for shrinkage in net.shrinkages if shrinkage.ridge]

    # A filter's gains are its response to a signal that has every mode at 1.
    flat = fft.idct(np.ones((1, columns)), norm="ortho")
    descents = [net.descents[0 if tied else layer] for layer in range(4)]
    s = [fft.dct((d.bind((np.zeros((1, band))))(flat)), norm="ortho") for d in descents]
    b = [fft.dct((d.start((np.ones((1, band))))), norm="ortho") for d in descents]
    _, modes = all_modes(small)
    expected = plain.lbista(
        s,
        b,
        [float(shrinkage.threshold.value) for shrinkage in net.shrinkages],
        fft.idct(modes, norm="ortho"),
        ridges=ridges,
        momentum=kind in ("lbfista", "fast_elastic_net"),
        clip=kind == "fast_elastic_net",
    )
    assert bool(ridges) == ("elastic" in kind)
    assert_close(lbista(modes), expected)


def test_representative_shots_keep_the_mean_and_the_noise_energy():
    mix, shots = representative_shots(147, 4), np.random.default_rng(0).normal(size=(147, 20_000))
    np.testing.assert_allclose(
        (mix @ shots).mean(axis=0), np.sqrt(147 / 4) * shots.mean(axis=0), atol=1e-4
    )
    assert np.square(mix @ shots).sum() == pytest.approx(np.square(shots).sum(), rel=0.02)


def test_principal_directions_are_the_leading_singular_vectors():
    modes = np.random.default_rng(0).normal(size=(30, 12))
    mix, leading = principal_directions(modes, 5), np.linalg.svd(modes)[0][:, :5]
    np.testing.assert_allclose(mix.T @ mix, leading @ leading.T, atol=1e-8)
    everything = principal_directions(modes, 20)
    np.testing.assert_allclose(everything.T @ everything @ modes, modes, atol=1e-8)


def test_training_on_few_directions_lowers_the_error_on_all_shots_and_survives_saving(
    small, tmp_path
):
    lbista = network(
        small,
        {"tied": False, "layers": 3},
        filters={"wiener": True, "bands": 2},
        schedule=JOINT | {"steps": 100},
        directions=8,
    )
    draws = [lbista.sampler.draw(np.random.default_rng(seed)) for seed in range(20)]

    def error(model):
        return sum(
            np.square(model(modes) - light * pattern).sum() for pattern, light, modes in draws
        )

    before = error(lbista)
    lbista.train()
    assert error(lbista) < 0.85 * before
    lbista.save(tmp_path / "model.npz")
    loaded = Lbista.load(tmp_path / "model.npz")
    assert (loaded.recipe, error(loaded)) == (lbista.recipe, error(lbista))


@pytest.mark.parametrize("name", ["smooth", "free"])
def test_a_model_of_format_version_1_gives_what_it_gave(name):
    samples = Path(__file__).with_name("samples")
    stored = np.load(samples / "lbista_v1_results.npz")
    assert_close(Lbista.load(samples / f"lbista_v1_{name}.npz")(stored["modes"]), stored[name])


@pytest.mark.parametrize("width_mm", [0.1, 0.5, 3])
def test_the_wiener_start_is_alive_for_any_stripes(small, width_mm):
    problem = small.changed({"scene": {"defect_width_mm": width_mm}})
    lbista = network(problem, {"tied": True, "layers": 1}, filters={"wiener": True, "bands": 2})
    draws = [lbista.sampler.draw(np.random.default_rng(seed)) for seed in range(10)]
    assert sum(lbista(draw.modes).any() for draw in draws) >= 2


def test_the_training_grid_gives_the_cell_means_of_the_networks_estimate(structured):
    filters = {"wiener": True, "bands": 2, "margin": 1}
    architecture = {"tied": False, "layers": 3}
    fine, coarse = (
        network(structured, architecture, filters=filters, directions=8, pixels_per_cell=pixels)
        for pixels in (1, 4)
    )
    (modes, signals), (same_modes, means) = (each.batch("training", 0) for each in (fine, coarse))
    np.testing.assert_array_equal(modes, same_modes)
    assert_close(means, signals.reshape(2, 8, 320, 4).mean(axis=-1))
    for shrinkage in (*fine.network.shrinkages, *coarse.network.shrinkages):
        shrinkage.threshold.multiple = np.float32(0.1)
    estimate = (fine.network(modes)).reshape(*means.shape, 4).mean(axis=-1)
    assert_close((coarse.training_network()(modes)), estimate, 0.02)


def test_a_gain_limit_bounds_s(small):
    filters = {"wiener": True, "gain_limit": 2}
    lbista = network(small, {"tied": True, "layers": 2}, filters=filters)
    (descent,) = lbista.network.descents
    descent.d.multiple[:] = 100
    signal = np.random.default_rng(0).standard_normal((1, small.columns), np.float32)
    no_data = np.zeros((1, len(lbista.sampler.gains)))
    assert_close((descent.bind(no_data)((signal))), 2 * signal)
