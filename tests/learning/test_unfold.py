"""``unfold``, ``fit``, ``predict``, ``save`` and ``load``, as users call them."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import pywt
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

import proxfold
from proxfold import InputError
from proxfold.learning.any_operator import network as networks
from proxfold.learning.any_operator import packing
from proxfold.learning.model_file import ModelFile

RNG = np.random.default_rng(0)
A = RNG.normal(size=(40, 64)) / np.sqrt(40)
C = A + 1j * RNG.normal(size=A.shape) / np.sqrt(40)
SAMPLE = Path(__file__).with_name("samples") / "network_v1.npz"


def examples(matrix=A, sets=200, *, block=1, shots=(), dtype=float, noise=0.01, seed=1):
    rng = np.random.default_rng(seed)

    def normal(shape, kind):
        return rng.normal(size=shape) + (1j * rng.normal(size=shape) if kind is complex else 0)

    active = (rng.random((sets, *np.ones_like(shots), 64 // block)) < 0.12).repeat(block, -1)
    signals = normal((sets, *shots, 64), dtype) * active
    clean = signals @ matrix.T
    return clean + noise * normal(
        clean.shape, complex if clean.dtype == complex else float
    ), signals


def nmse(estimates, signals):
    return 10 * np.log10(np.sum(abs(estimates - signals) ** 2) / np.sum(abs(signals) ** 2))


def typical(estimates, signals):
    """In such small problems, a rare set is too dense for an untrained network."""
    errors = np.sum(abs(estimates - signals).reshape(len(signals), -1) ** 2, axis=1)
    return 10 * np.log10(np.median(errors) * len(signals) / np.sum(abs(signals) ** 2))


def known_support(matrix, data, signals):
    estimates = np.zeros(signals.shape, data.dtype)
    for index in np.ndindex(signals.shape[:-1]):
        active = signals[index] != 0
        estimates[index][active] = np.linalg.lstsq(matrix[:, active], data[index])[0]
    return estimates


@pytest.fixture
def untrained(monkeypatch):
    """Let ``fit`` build the network and take no steps, which spares the seconds of tracing."""
    monkeypatch.setattr(networks, "fit_layers", lambda *_: [])


@pytest.fixture
def matrix_free(monkeypatch):
    monkeypatch.setattr(packing, "MAX_ENTRIES", 0)


@pytest.mark.usefixtures("untrained")
@pytest.mark.parametrize(
    ("matrix", "law", "options"),
    [
        (A, {"block": 4}, {"block": 4}),
        (A, {"shots": (3,)}, {"shots": 3}),
        (C, {}, {}),
        (C, {"dtype": complex}, {}),
        (A, {"dtype": complex, "block": 2, "shots": (2,)}, {"block": 2, "shots": 2}),
        (A * np.geomspace(0.4, 2.5, 64), {}, {}),
        (RNG.normal(size=(100, 64)), {}, {}),
        (C, {"dtype": complex, "shots": (2,)}, {"shots": 2, "kind": "block_variances"}),
    ],
)
def test_theory_alone_comes_near_that_limit_for_random_matrices(matrix, law, options):
    network = proxfold.unfold(matrix, **options).fit(*examples(matrix, **law))
    data, signals = examples(matrix, 50, **law, seed=2)
    ours = network.predict(data)
    assert np.iscomplexobj(ours) == np.iscomplexobj(signals)
    assert typical(ours, signals) < typical(known_support(matrix, data, signals), signals) + 3


@pytest.mark.usefixtures("untrained")
def test_units_noise_and_leading_axes_do_not_mislead_it():
    data, signals = examples()
    network = proxfold.unfold(A).fit(data, signals)
    expected = network.predict(data)
    other_units = proxfold.unfold(1e-7 * A).fit(1e-12 * data, 1e-5 * signals)
    assert nmse(1e5 * other_units.predict(1e-12 * data), expected) < -60
    assert nmse(1e-6 * network.predict(1e6 * data), expected) < -60
    assert nmse(network.predict(data.reshape(2, 100, 40))[1, 7], network.predict(data[107])) < -60
    np.testing.assert_array_equal(network.estimates(data)[-1], expected)
    assert np.abs(network.predict(0 * data[0])).max() < 1e-25
    for noise, bound in ((0, -45), (0.05, -19)):
        assert typical(network.predict(examples(noise=noise)[0]), signals) < bound


@pytest.mark.usefixtures("untrained")
def test_under_a_wide_blur_each_block_gets_its_own_variance():
    blur = np.exp(-((np.arange(64) - np.arange(64)[:, None]) ** 2) / 4.5)
    signals = np.abs(examples(sets=60)[1]) * (RNG.random((60, 64)) < 0.4)
    data = signals @ blur + 0.005 * RNG.normal(size=signals.shape)
    network = proxfold.unfold(blur).fit(data, signals)
    assert "block_variances" in repr(network)
    lasso = proxfold.solve(blur, data, proxfold.L1(0.01, nonnegative=True), tolerance=0, steps=1000)
    assert nmse(network.predict(data), signals) < nmse(lasso, signals) - 3
    assert nmse(network.predict(1e6 * data[:5]), 1e6 * network.predict(data[:5])) < -40


@pytest.mark.usefixtures("untrained")
def test_signals_that_are_never_negative_stay_so():
    signals = np.abs(examples()[1]).reshape(-1, 8, 8)
    data = signals.reshape(-1, 64) @ A.T
    ours = proxfold.unfold(sparse.csr_array(A)).fit(data, signals).predict(data)
    assert ours.min() == 0
    assert typical(ours, signals) < -45


@pytest.mark.usefixtures("untrained", "matrix_free")
def test_a_large_operator_does_as_well_and_is_asked_for_when_loading(tmp_path):
    operator, (data, signals) = aslinearoperator(C), examples(C, 30, dtype=complex)
    network = proxfold.unfold(operator).fit(data, signals)
    by_svd = nmse(proxfold.unfold(C).fit(data, signals).predict(data), signals)
    assert nmse(network.predict(data), signals) < by_svd + 1
    network.save(path := tmp_path / "net.npz")
    np.testing.assert_array_equal(
        proxfold.load(path, operator).predict(data), network.predict(data)
    )
    with pytest.raises(InputError, match=r"load\(path, operator\)"):
        proxfold.load(path)
    with pytest.raises(InputError, match="another operator"):
        proxfold.load(path, 1.1 * operator)


@pytest.mark.usefixtures("untrained")
@pytest.mark.parametrize("kind", ["lista", "lbfista", "lefista"])
def test_the_papers_networks_start_as_their_equations_say(kind):
    data, signals = examples()
    network = proxfold.unfold(A, 4, kind=kind).fit(data, signals)
    layers, unit = network._built.layers, network._built.recipe.layout.signal_unit
    step = 1 / np.linalg.norm(A, 2) ** 2 / (1.01**2 if kind == "lefista" else 1)

    def shrink(values):
        if kind != "lefista":
            return pywt.threshold(values, unit * layers.shrinkages[0].threshold.value)
        levels, results = unit * 0.1 * np.exp([-2.5, -0.5, 0]), []
        for wavelet in (f"db{order}" for order in range(1, 9)):
            bands = pywt.wavedec(values, wavelet, "periodization", 2)
            parts = map(pywt.threshold, bands, levels, strict=True)
            results.append(pywt.waverec(list(parts), wavelet, "periodization"))
        return np.mean(results, axis=0)

    x = previous = np.zeros(64)
    momenta = {"lbfista": [0, 0, 0.28175, 0.43404], "lefista": [0, 0.28175, 0.43404, 0.53106]}
    for momentum in momenta.get(kind, [0] * 4):
        z = x + momentum * (x - previous)
        x, previous = shrink(z + step * A.T @ (data[0] - A @ z)), x
    assert nmse(network.predict(data[0]), x) < -60


@pytest.mark.parametrize(
    ("options", "schedule"),
    [
        ({"kind": "lbista", "tied": False, "block": 2, "layers": 2}, "joint"),
        ({"kind": "alista", "layers": 1}, "layerwise"),
        ({"kind": "lefista", "layers": 2}, "joint"),
        ({"kind": "block_variances", "layers": 2}, "joint"),
    ],
)
def test_training_lowers_the_error_and_survives_saving(options, schedule, tmp_path, monkeypatch):
    data, signals = examples(C, block=2, dtype=complex)
    network = proxfold.unfold(C, **options)
    with monkeypatch.context() as patch:
        patch.setattr(networks, "fit_layers", lambda *_: [])
        before = nmse(network.fit(data, signals).predict(data), signals)
    network.fit(data, signals, schedule=schedule, steps=25, batch=16, progress=False)
    assert nmse(network.predict(data), signals) < before - 0.05
    network.save(tmp_path / "net.npz")
    loaded = proxfold.load(tmp_path / "net.npz")
    np.testing.assert_array_equal(loaded.predict(data), network.predict(data))
    assert loaded.history == network.history != []


def test_gradients_through_conjugate_gradients_are_those_through_the_svd(monkeypatch):
    from proxfold.core.adapters import as_operator
    from proxfold.core.backend import tensor
    from proxfold.learning.message_passing import wiener

    tf = pytest.importorskip("tensorflow")
    monkeypatch.setattr(wiener, "_TOLERANCE", 1e-5)
    shapes, found = ((3, 2, 40), (3, 2, 64), (3, 1, 1)), []
    data, signal, ridge = (tensor(RNG.uniform(0.2, 1, shape)) for shape in shapes)
    free = as_operator(sparse.csr_array(np.float32(A)))
    for way in (wiener.BySvd(A), wiener.ByConjugateGradients(free)):
        with tf.GradientTape() as tape:
            tape.watch([signal, ridge])
            loss = tf.reduce_sum(tf.sin(way.bind(data)(signal, ridge)))
        found.append([loss, *tape.gradient(loss, [signal, ridge])])
    for expected, ours in zip(*found, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-3)


@pytest.mark.usefixtures("untrained")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, x: proxfold.unfold(A, kind="LISTA"), "should be 'message_passing', "),
        (lambda y, x: proxfold.unfold(A, layers=0), "layers"),
        (lambda y, x: proxfold.unfold(A, tied=True), "no matrices to tie"),
        (lambda y, x: proxfold.unfold(A).predict(y), "call fit first"),
        (lambda y, x: proxfold.unfold(A).fit(y), "data and signals"),
        (lambda y, x: proxfold.unfold(A).fit(x, y), "does not suit"),
        (lambda y, x: proxfold.unfold(A).fit(y, x[1:]), "same number of examples"),
        (lambda y, x: proxfold.unfold(A).fit(y[:1], x[:1]), "at least two"),
        (lambda y, x: proxfold.unfold(A).fit(y, x[::-1]), "not the operator's image"),
        (lambda y, x: proxfold.unfold(2 * A).fit(y, x), "0.5 times"),
        (lambda y, x: proxfold.unfold(A).fit(y, 0 * x), "all zero"),
        (lambda y, x: proxfold.unfold(A).fit(y * np.nan, x), "NaN"),
        (lambda y, x: proxfold.unfold(A, block=5).fit(y, x), "blocks of 5"),
        (lambda y, x: proxfold.unfold(A, shots=3).fit(y, x), "3 shots"),
        (lambda y, x: proxfold.unfold((A.dot, (2 * A.T).dot)).fit(y, x), "adjoint does not belong"),
        (lambda y, x: proxfold.unfold(A).fit(y, x, steps=-1), "steps"),
        (lambda y, x: proxfold.unfold(A).fit(y, x, schedule="fast"), "'joint' or 'layerwise'"),
        (lambda y, x: proxfold.unfold(A).fit(y, x).predict(1j * y), "complex"),
        (lambda y, x: proxfold.unfold(A).fit(y, x).predict(y.T), r"needs \(40,\)"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call(*examples())


def test_a_file_of_format_version_1_gives_what_it_gave_without_tensorflow():
    code = f"""
import sys, numpy, proxfold
stored = numpy.load({str(SAMPLE.with_stem("network_v1_results"))!r})
assert abs(proxfold.load({str(SAMPLE)!r}).predict(stored["data"]) - stored["signals"]).max() < 1e-3
assert "keras" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        (SAMPLE, {"design": {"layers": 10**9}}),
        (SAMPLE, {"design": {"kind": "lista", "tied": False, "layers": 1000}}),
        (SAMPLE, {"layout": {"shape": [10**7]}}),
        (SAMPLE, {"layout": {"shots": 10**9}}),
        ("gaussian/samples/lbista_v1_paper.npz", {"problem": {"blocks": 20_000}}),
        ("gaussian/samples/lbista_v1_alista.npz", {"problem": {"blocks": 10**9}}),
        ("gaussian/samples/lbista_v1_alista.npz", {"architecture": {"layers": 10**9}}),
        ("photothermal/samples/lbista_v1_free.npz", {"problem": {"columns": 60_000}}),
        ("photothermal/samples/lbista_v1_smooth.npz", {"problem": {"columns": 10**9}}),
        ("photothermal/samples/lbista_v1_smooth.npz", {"problem": {"scene": {"shots": 10**9}}}),
        ("photothermal/samples/lbista_v1_smooth.npz", {"architecture": {"layers": 1000}}),
    ],
)
def test_a_file_that_declares_huge_layers_is_refused_before_they_are_built(
    sample, changes, tmp_path
):
    from proxfold.base.settings import merged
    from proxfold.gaussian.lbista import Lbista

    file = ModelFile.load(Path(__file__).parent.parent / sample)
    ModelFile(file.kind, merged(file.settings, changes), file.weights).save(tmp_path / "huge.npz")
    loaders = {"network": proxfold, "lbista": proxfold.Lbista, "lbista_gaussian": Lbista}
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"huge\.npz"):
            loaders[file.kind].load(tmp_path / "huge.npz")
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()
