import numpy as np
import pytest
from scipy.fft import dct, idct

from proxfold.core.backend import array, tensor
from proxfold.core.products import Direct, Fourier, Tiled, cheapest, tile_shapes


def falling(modes):
    return np.exp(-11 * (np.arange(modes) / modes) ** 2)


def tiled(gains, positions):
    return Tiled(gains, positions, tile_shapes(gains, positions))


@pytest.mark.parametrize("way", [Direct, tiled, Fourier])
@pytest.mark.parametrize(
    ("gains", "positions"),
    [(falling(68), 1280), (falling(41), 1277), (np.ones(33), 33), (np.ones(2), 16)],
)
def test_each_way_is_scipys_dct_to_rounding(way, gains, positions):
    rng, product = np.random.default_rng(0), way(gains, positions)
    signal, data = rng.normal(size=(2, 3, positions)), rng.normal(size=(2, 3, len(gains)))
    forward = gains * dct(signal, norm="ortho")[..., : len(gains)]
    adjoint = idct(gains * data, n=positions, norm="ortho")
    np.testing.assert_allclose(array(product.forward(tensor(signal))), forward, atol=3e-6)
    np.testing.assert_allclose(array(product.adjoint(tensor(data))), adjoint, atol=1e-6)


@pytest.mark.parametrize(
    ("modes", "positions", "way"), [(20, 100, Direct), (68, 1280, Tiled), (1000, 1280, Fourier)]
)
def test_the_way_follows_from_the_band(modes, positions, way):
    assert isinstance(cheapest(falling(modes), positions), way)


@pytest.mark.parametrize("positions", [200, 333])
def test_each_way_gives_on_arrays_what_it_gives_on_tensors(positions):
    gains, rng = np.exp(-np.arange(20) / 5), np.random.default_rng(0)
    signal, data = (rng.standard_normal((2, 3, n), np.float32) for n in (positions, 20))
    tiled = Tiled(gains, positions, tile_shapes(gains, positions))
    for way in (Direct(gains, positions), tiled, Fourier(gains, positions)):
        for product, values in ((way.forward, signal), (way.adjoint, data)):
            assert product(values).dtype == np.float32
            np.testing.assert_allclose(product(values), array(product(tensor(values))), atol=1e-5)
