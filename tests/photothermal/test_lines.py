import numpy as np

from proxfold.photothermal.physics.lines import light_of_lines


def test_lines_cover_the_pixels_as_fine_sampling_says():
    rng = np.random.default_rng(0)
    shots, left = rng.integers(3, size=40), rng.uniform(-4, 22, 40)
    edges = np.column_stack([left, left + rng.uniform(0, 3.5, 40)])
    points = (np.arange(20 * 1000) + 0.5) / 1000
    lit = ((edges[:, :1] < points) & (points < edges[:, 1:])).reshape(40, 20, -1).mean(axis=-1)
    expected = [lit[shots == shot].sum(axis=0) for shot in range(4)]
    np.testing.assert_allclose(light_of_lines(shots, edges, (4, 20)), expected, atol=4e-3)
    assert not light_of_lines(shots[:0], edges[:0], (4, 20)).any()
