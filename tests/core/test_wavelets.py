import numpy as np
import pytest
import pywt

from proxfold.compressive.baselines.pyramids import DualTree, Pyramid, Separable
from proxfold.core.backend import array, tensor
from proxfold.core.wavelet_frame import WAVELETS, WaveletFrame


@pytest.mark.filterwarnings("ignore:Level value")
@pytest.mark.parametrize(("side", "levels"), [(64, 2), (16, 4)])
def test_the_frame_equals_pywavelets(side, levels):
    blocks = np.random.default_rng(0).normal(size=(3, side, side))
    ours = array(WaveletFrame((side, side), levels).analyse(tensor(blocks.reshape(3, -1))))
    for basis, wavelet in enumerate(WAVELETS):
        for index, block in enumerate(blocks):
            theirs, _ = pywt.coeffs_to_array(pywt.wavedec2(block, wavelet, "periodization", levels))
            np.testing.assert_allclose(ours[basis, :, index], theirs, atol=2e-5)


def test_synthesis_is_the_inverse_and_the_adjoint_over_q():
    random, frame = np.random.default_rng(1), WaveletFrame((16, 16), 2)
    x, c = tensor(random.normal(size=(2, 256))), tensor(random.normal(size=(8, 16, 2, 16)))
    np.testing.assert_allclose(frame.synthesise(frame.analyse(x)), x, atol=1e-5)
    assert np.vdot(frame.analyse(x), c) == pytest.approx(8 * np.vdot(x, frame.synthesise(c)), 1e-4)
    assert np.linalg.norm(frame.analyse(x)) == pytest.approx(frame.norm * np.linalg.norm(x), 1e-5)


@pytest.mark.parametrize("transform", [DualTree(), Separable("sym4"), Separable("bior4.4")])
def test_whole_image_transforms_reconstruct(transform):
    image = np.random.default_rng(2).normal(size=(32, 48))
    np.testing.assert_allclose(transform.synthesise(transform.analyse(image, 3)), image, atol=1e-6)


def _change_under_shifts(transform):
    """How much one level's share of a disc changes as the disc moves."""
    disc = 1.0 * (np.hypot(*(np.indices((64, 64)) - 32)) < 12)
    shares = []
    for shift in range(8):
        coarse, levels = transform.analyse(np.roll(disc, shift, (0, 1)), 3)
        share = transform.synthesise(Pyramid(0 * coarse, [0 * levels[0], 0 * levels[1], levels[2]]))
        shares.append(np.roll(share, -shift, (0, 1)))
    return np.var(shares, axis=0).sum() / np.square(shares).mean(axis=0).sum()


def test_the_dual_tree_is_nearly_shift_invariant():
    assert _change_under_shifts(DualTree()) < 0.05
    assert _change_under_shifts(Separable("sym4")) > 0.2


def test_the_dual_tree_tells_the_two_diagonals_apart():
    rows, columns = np.indices((64, 64))
    energies = [
        np.square(np.abs(DualTree().analyse(np.sin(wave * 3 * np.pi / 8), 2).levels[1])).sum((1, 2))
        for wave in (rows + columns, rows - columns)
    ]
    assert {int(energy.argmax()) for energy in energies} == {2, 5}
    assert all(energy.max() > 0.8 * energy.sum() for energy in energies)
