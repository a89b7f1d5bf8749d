"""How close a recovered grey image is to the original, and how much its blocks show."""

import numpy as np
from skimage import metrics

from proxfold.compressive.pixels import to_unit


def psnr_db(original: np.ndarray, recovered: np.ndarray) -> float:
    """Return the peak signal-to-noise ratio, which is infinite for equal images."""
    with np.errstate(divide="ignore"):
        return metrics.peak_signal_noise_ratio(to_unit(original), to_unit(recovered), data_range=1)


def ssim(original: np.ndarray, recovered: np.ndarray) -> float:
    """Return the structural similarity as Wang et al. (2004) define it."""
    return metrics.structural_similarity(
        to_unit(original),
        to_unit(recovered),
        data_range=1,
        gaussian_weights=True,
        use_sample_covariance=False,
    )


def blocking_db(original: np.ndarray, recovered: np.ndarray, side: int) -> float:
    """Return how much more the error jumps across block borders than between other neighbours.

    It is a ratio of mean squares. At 0 dB the borders do not stand out.
    """
    error = to_unit(recovered) - to_unit(original)
    jumps = [np.square(np.diff(image, axis=0)) for image in (error, error.T)]
    borders = np.s_[side - 1 :: side]
    across = np.concatenate([jump[borders].ravel() for jump in jumps])
    within = np.concatenate([np.delete(jump, borders, axis=0).ravel() for jump in jumps])
    return float(10 * np.log10((across.mean() + 1e-12) / (within.mean() + 1e-12)))
