import tracemalloc
from pathlib import Path

import keras
import numpy as np
import pytest
from scipy import fft, signal, special

from proxfold.base.errors import InputError
from proxfold.core.cosine import cosine_basis
from proxfold.gaussian.covnet import Covnet as GaussianCovnet
from proxfold.gaussian.covnet_recipe import CovnetRecipe
from proxfold.learning.covnet.layers import Convolution, initial_weights, variance
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.covnet.examples import Examples
from proxfold.photothermal.covnet.forms import Forms
from proxfold.photothermal.covnet.model import Covnet
from proxfold.photothermal.covnet.moments import ShotModes, moments_of, resampled, stacked
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import Shape
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL, SHIPPED_RECIPE
from proxfold.photothermal.measurement import Measurement

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(("modes", "cells"), [(4, 12), (7, 20), (16, 48)])
def test_the_fast_forms_equal_the_matrix_products(modes, cells):
    rng, forms = np.random.default_rng(modes), Forms(NUMPY, modes, cells, 2)
    basis = fft.dct(np.eye(cells), axis=0, norm="ortho")[:modes]
    variances, roots = rng.random((cells, 3)), rng.normal(size=(3, modes, modes))
    expected = np.einsum("in,nb,jn->bij", basis, variances, basis)
    np.testing.assert_allclose(forms.covariance(variances), expected, atol=1e-6)
    matrices, mirrored = roots + roots.swapaxes(1, 2), np.pad(basis, ((0, 0), (2, 2)), "symmetric")
    for lag, found in enumerate(forms.diagonals(matrices, 2)):
        left, right = (mirrored[:, 2 + shift :][:, :cells] for shift in (-lag, lag))
        expected = np.einsum("in,bij,jn->nb", left, matrices, right)
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_convolution_equals_scipys_on_a_mirrored_signal():
    rng = np.random.default_rng(0)
    layer, values = Convolution(NUMPY, rng.normal(size=(15, 1)), 0), rng.normal(size=(9, 3))
    mirrored = np.pad(values, ((2, 2), (0, 0)), "symmetric")
    expected = signal.correlate(mirrored, layer.matrix.reshape(5, 3), "valid")
    np.testing.assert_allclose(layer(values[:, None])[:, 0], expected, atol=1e-5)


def test_without_its_learned_part_the_network_is_sparse_bayesian_learning():
    rng, cells, noise = np.random.default_rng(0), 24, 0.05
    gains = np.exp(-0.05 * np.arange(8) ** 2)
    blur = gains[:, None] * cosine_basis(8, cells)
    heat = rng.normal(size=(50, cells)) * (np.arange(cells) % 11 < 2)
    modes = heat @ blur.T + noise * rng.normal(size=(50, 8))
    network = Network(Shape(layers=3, channels=2))
    zeros = [0 * weight for weight in initial_weights(network.kernels, rng)]
    inputs = stacked([moments_of(ShotModes(modes, gains, noise, noise / 7), 1, 1)])
    log_gamma = np.zeros(cells)
    for _ in range(3):
        gamma = variance(NUMPY, log_gamma)
        filters = np.linalg.solve(blur * gamma @ blur.T + noise**2 * np.eye(8), blur)
        log_gamma += np.log(np.var(modes @ filters, axis=0, ddof=1) / (blur * filters).sum(axis=0))
    found = network.unfold(NUMPY, zeros, inputs)[2][:, 0]
    np.testing.assert_allclose(found, variance(NUMPY, log_gamma), rtol=2e-3)


def test_untrained_the_network_of_case_one_is_block_sparse_bayesian_learning():
    sizes = {"blocks": 6, "block_size": 3, "measurements": 10, "pnz": 0.3, "snr_db": 20, "seed": 0}
    schedule = {"steps": 1, "batch": 1, "learning_rate": 0.01}
    covnet = GaussianCovnet(CovnetRecipe(problem=sizes, layers=3, schedule=schedule))
    problem, matrix = covnet.recipe.problem, covnet.matrix
    data = problem.draw(matrix, np.random.default_rng(0), 1).data
    log_gamma = np.log(np.full(6, 0.3))
    for estimate in covnet.estimates(data)[:, 0]:
        gamma = variance(NUMPY, log_gamma)
        covariance = np.einsum("ikb,b,jkb->ij", matrix, gamma, matrix)
        precision = np.linalg.inv(covariance + problem.noise**2 * np.eye(10))
        found = np.einsum("ikb,i->kb", matrix, precision @ data[0])
        np.testing.assert_allclose(estimate, gamma * found, atol=1e-3)
        expected = np.einsum("ikb,ij,jkb->b", matrix, precision, matrix)
        log_gamma += np.log((found**2).sum(axis=0) / expected)


def test_training_examples_are_finite_and_cover_sound_and_unlit_metal():
    examples = Examples(SHIPPED_RECIPE.changed({"cameras": 20}), SHIPPED_RECIPE.phases[0])
    inputs, targets = examples.batch(np.random.default_rng(0), 200)
    assert all(np.isfinite(part).all() for part in inputs)
    more, lit, less = targets.transpose(2, 0, 1)[:3]
    stripes = more + less
    assert min(more.min(), less.min()) >= 0
    assert 0.1 < np.mean(less.any(axis=1)) < 0.4
    assert (stripes <= lit + 1e-6).all()
    assert 0.05 < np.mean(~stripes.any(axis=1)) < 0.4
    assert 0.05 < np.mean(lit == 0) < 0.4


def test_keras_and_numpy_give_the_same_probabilities():
    examples = Examples(SHIPPED_RECIPE.changed({"cameras": 4}), SHIPPED_RECIPE.phases[0])
    inputs, _ = examples.batch(np.random.default_rng(0), 4)
    model = ModelFile.load(SHIPPED_MODEL)
    network, weights = Network(Covnet(model).recipe.shape), model.weights
    trained = network(keras.ops, weights, [keras.ops.convert_to_tensor(part) for part in inputs])
    applied = network(NUMPY, weights, inputs)
    # Keras solves in single precision, whose rounding shows at the few points that are in doubt.
    errors = np.abs(special.expit(trained) - special.expit(applied))
    assert errors.mean() < 1e-3
    assert np.quantile(errors, 0.98) < 5e-3


def test_the_shipped_model_holds_the_recipe_that_remakes_it():
    assert Covnet(ModelFile.load(SHIPPED_MODEL)).recipe == SHIPPED_RECIPE


def test_a_file_that_declares_huge_layers_is_refused_before_they_are_made():
    model = ModelFile.load(SHIPPED_MODEL)
    settings = model.settings | {"shape": {"layers": 64, "channels": 512}}
    tracemalloc.start()
    with pytest.raises(InputError, match="weights and settings differ"):
        Covnet(ModelFile(model.kind, settings, model.weights))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1e6


def test_a_model_file_of_version_1_gives_the_results_it_gave_then(plate):
    frozen = np.load(SAMPLES / "covnet_v1_results.npz")
    measurement = Measurement.of_thermograms(frozen["thermograms"], plate, 0.165)
    covnet = Covnet(ModelFile.load(SAMPLES / "covnet_v1.npz"))
    log_odds, _ = covnet.log_odds(covnet.shots(measurement))
    # The sample holds one pass of the network, with 0.6 taken from its log-odds.
    pattern = resampled(special.expit(log_odds[:, 0] - 0.6), 128)
    np.testing.assert_allclose(pattern, frozen["pattern"], atol=2e-3)
