import numpy as np
import pytest
from scipy import fft, integrate, io

from proxfold.photothermal.physics.heat import blur_gains, mode_gains, peak_frame
from proxfold.photothermal.simulation.simulator import HeatSolver

TIMES = (np.arange(100) + 0.5) / 100
FACES = pytest.mark.parametrize("geometry", ["transmission", "reflection"])


def test_the_blur_is_the_authors(plate, shared):
    theirs = io.loadmat(shared("reference/authors_psf.mat"))["A"].ravel()
    np.testing.assert_allclose(blur_gains(plate, 1280, 0.165), theirs, atol=2e-4)


@FACES
def test_the_gains_agree_with_a_reference_solution(plate, shared, geometry):
    reference = np.load(shared("reference/heat_response.npz"))
    ours = mode_gains(plate.changed({"geometry": geometry}), 1280, reference["time_s"])[:, :128]
    errors = np.abs(ours - reference[geometry]).max(axis=1) / reference[geometry].max()
    assert errors[reference["time_s"] > plate.pulse_s].max() < 5e-4
    assert errors.max() < 3e-3


@FACES
@pytest.mark.parametrize("time_s", [0.02, 0.06, 0.165, 3.0])
def test_the_gains_are_the_integral_over_mirror_images(plate, geometry, time_s):
    distances = (2 * np.arange(-40, 41) + (geometry == "transmission")) * 3.0

    def integrand(delay, mode):
        depth = np.exp(-(distances**2) / (64 * delay)).sum() / np.sqrt(16 * np.pi * delay)
        return depth * np.exp(-16 * (np.pi * mode / 83.2) ** 2 * delay)

    modes, limits = [0, 10, 40], (max(time_s - 0.05, 0), time_s)
    expected = [integrate.quad(integrand, *limits, args=(mode,))[0] for mode in modes]
    ours = mode_gains(plate.changed({"geometry": geometry}), 1280, time_s)[0, modes]
    np.testing.assert_allclose(ours, expected, rtol=1e-5, atol=1e-10)


@FACES
@pytest.mark.parametrize("biot", [0, 0.01, 0.5, 10])
def test_the_numerical_solver_and_the_formula_agree(plate, geometry, biot):
    plate = plate.changed({"geometry": geometry, "biot": biot})
    heat = np.random.default_rng(0).random(301)
    expected = fft.idct(mode_gains(plate, 301, TIMES) * fft.dct(heat, norm="ortho"), norm="ortho")
    filmed = HeatSolver(plate, (301,), TIMES).film(heat)
    errors = np.abs(filmed - expected).max(axis=1) / expected.max()
    # While the laser is on, the front face shows detail as fine as the solver's cells.
    assert errors.max() < 6e-3
    assert errors[plate.pulse_s < TIMES].max() < 1e-3


def test_an_insulated_plate_is_cold_before_the_pulse_and_keeps_its_heat(plate):
    heat = np.random.default_rng(0).random((2, 12, 40))
    before, after = HeatSolver(plate, (12, 40), [-0.1, 50]).film(heat).swapaxes(0, 1)
    assert not before.any()
    even = heat.mean(axis=(1, 2), keepdims=True) * plate.pulse_s / plate.thickness_mm
    np.testing.assert_allclose(after, np.broadcast_to(even, after.shape), rtol=1e-4)


def test_the_maximum_thermogram_is_the_papers(plate):
    assert TIMES[peak_frame(plate, 1280, TIMES)] == pytest.approx(0.165)


@FACES
def test_a_laminate_blurs_as_a_thicker_isotropic_plate_does(plate, geometry):
    laminate = plate.changed({"geometry": geometry, "anisotropy": 4})
    stretched = plate.changed({"geometry": geometry, "thickness_mm": 6, "diffusivity_mm2_s": 64})
    assert laminate.spread_mm == stretched.spread_mm
    # The same heat warms half the depth twice as much.
    expected = 2 * mode_gains(stretched, 64, TIMES)
    np.testing.assert_allclose(mode_gains(laminate, 64, TIMES), expected, atol=1e-12)
