"""Notices heat that crosses an end of the region, which the model takes for an insulated edge."""

import numpy as np

from proxfold.inspection.setup import Setup

# The slope at an end, as the share of the warmest rise that it would lose over one thickness.
_SLOPE_LIMIT = 0.1
_SIGNIFICANCE = 5


def edge_objection(profile: np.ndarray, setup: Setup, since_pulse_s: float) -> str | None:
    """Say which end leaks, if one does.

    Args:
        profile: The mean rise of all shots in some late frames, (positions,).
        setup: What was filmed.
        since_pulse_s: From the end of the pulse to the first of those frames.
    """
    # Over the length that heat has spread, the rise at an insulated end is an even function.
    spread_mm = np.sqrt(2 * setup.lateral_diffusivity_mm2_s * max(since_pulse_s, 0))
    reach = min(int(spread_mm / setup.pixel_mm), len(profile) // 2)
    if reach < 8:
        return None
    x = (np.arange(reach) + 0.5) * setup.pixel_mm / setup.spread_mm
    design = x[:, None] ** [1, 0, 2, 4]
    ends = ("left", "right") if setup.stripes == "vertical" else ("top", "bottom")
    for end, values in zip(ends, (profile[:reach], profile[::-1][:reach]), strict=True):
        estimator = np.linalg.pinv(design)
        coefficients = estimator @ values
        error = np.std(values - design @ coefficients, ddof=4) * np.linalg.norm(estimator[0])
        if abs(coefficients[0]) > max(_SLOPE_LIMIT * profile.max(), _SIGNIFICANCE * error):
            return (
                f"Heat crosses the {end} end of the region, where the model needs cold metal or "
                f"the plate's own edge. Widen `{setup.across}s`, or keep the light further inside."
            )
    return None
