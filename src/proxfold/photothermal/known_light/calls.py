"""Calls what absorbs more or less than sound metal, and says where the map cannot decide."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, special

from proxfold.base.errors import ProxfoldError
from proxfold.photothermal.known_light.absorption import AbsorptionMap, lit_pixels, sound_level
from proxfold.photothermal.known_light.fit import Fit

# A defect lies this many standard deviations from sound metal: of the fit's error, and of the
# sound metal's own unevenness.
_SIGNIFICANT, _UNUSUAL = 4.0, 4.0
# One that is smaller than this share of a patch is taken for a speck of the fit.
_LEAST_AREA = 0.05
# The light is wrong if the median shot misses by the first share of its heat, or if any misses by
# the second and stands out. A place is not explained if its shots miss by the third and stand out.
_USUAL_MISFIT, _SHOT_MISFIT, _LOCAL_MISFIT, _STANDS_OUT = 0.15, 0.2, 0.04, 5.0
_BEYOND_MISFIT = 20
# So much of the map's variation, in units of sound metal, may go with the exposure by chance.
_FOLLOWS, _CLASSES = 0.08, 7
_MOST_DOUBT, _NAMED_SHOTS = 4, 8


class Defect(NamedTuple):
    """The rectangle around a defect. Each ``low`` and ``high`` bound a nominal 95% interval.

    Attributes:
        confidence: That it is not sound metal, by the fit's error.
        top_mm: With ``bottom_mm``, NaN for a defect that crosses all rows of a fit along a line.
        contrast: Its absorption, with 1 for sound metal.
    """

    left_mm: float
    right_mm: float
    width_mm: float
    confidence: float
    left_low_mm: float
    left_high_mm: float
    right_low_mm: float
    right_high_mm: float
    width_low_mm: float
    width_high_mm: float
    top_mm: float
    bottom_mm: float
    absorbs: Literal["more", "less"]
    contrast: float
    contrast_low: float
    contrast_high: float


@dataclass(frozen=True, eq=False)
class Calls:
    """What is lit and measured, and neither called nor in doubt, is sound.

    Attributes:
        unexplained: Near flaws, and where the shots that light a place fit far worse than others.
        uncertain: Where the interval reaches the contrast, and nothing is called.
    """

    absorption: AbsorptionMap
    defects: tuple[Defect, ...]
    unexplained: np.ndarray
    uncertain: np.ndarray


class NoCallsError(ProxfoldError):
    """A fit on which no call would be safe. The message says why."""


def call_defects(
    fit: Fit,
    contrast: float,
    pixel_mm: float,
    numbers: np.ndarray | None = None,
    flawed: np.ndarray | bool = False,
) -> Calls:
    """Call each connected area that differs from sound metal by the contrast, beyond doubt.

    Args:
        fit: Of a line or of a map.
        contrast: A defect absorbs at least this many times more, or less, than sound metal.
        pixel_mm: On the plate.
        numbers: By which a message names the shots.
        flawed: The pixels over and just beside flaws inside the plate.

    Raises:
        NoCallsError: If the light does not fit the data, or no level stands out as sound metal.
    """
    numbers = np.arange(len(fit.misfits)) if numbers is None else numbers
    _require_fitting_light(fit.misfits, numbers, bool(np.any(flawed)))
    if (sound := sound_level(fit, contrast)) is None:
        raise NoCallsError(
            "No level of absorption covers most of the lit area or surrounds the rest, so the "
            "data cannot say which is sound metal. Light more of the plate around the defects."
        )
    absorption = AbsorptionMap(fit, sound, lit_pixels(fit))
    if _follows_the_light(absorption):
        raise NoCallsError(
            "The absorption seems to follow the places of the light's own lines or spots, so the "
            "set-up's light does not fit the recording. Check its width and its profile."
        )
    limit = max(_LOCAL_MISFIT, _STANDS_OUT * np.quantile(fit.misfits, 0.75))
    unexplained = _widened((fit.local_misfit > limit) | flawed, fit.patch)
    # Where the model misses a little, a defect that is far stronger than that is still one.
    plain = np.abs(np.log(np.maximum(absorption.value, 1e-3))) > _BEYOND_MISFIT * fit.local_misfit
    trusted = ~unexplained | plain & ~np.asarray(flawed)
    defects, called = _defects(absorption, contrast, trusted, pixel_mm)
    (low, high), value = absorption.interval, absorption.value
    possible = (high >= contrast) | (low <= 1 / contrast)
    # Beside a defect the intervals only repeat the doubt about its edge, which its row states.
    possible &= ~_widened(called, np.add(absorption.edge, 2))
    possible |= (value >= contrast) | (value <= 1 / contrast)
    return Calls(absorption, defects, unexplained, possible & ~_widened(called, absorption.edge))


def _defects(
    absorption: AbsorptionMap, contrast: float, trusted: np.ndarray, pixel_mm: float
) -> tuple[tuple[Defect, ...], np.ndarray]:
    """Return the defects from left to right, and the flags of their pixels."""
    value, patch = absorption.value, absorption.fit.patch
    measured = absorption.lit & np.isfinite(absorption.error)
    logs = np.log(np.maximum(value, 1e-3))
    ordinary = np.abs(logs[measured & (np.abs(logs) < np.log(min(contrast, 1.5)))])
    unevenness = np.quantile(ordinary, 0.8) / special.ndtri(0.9) if ordinary.size else 0
    unusual = np.minimum(np.abs(logs), np.abs(value - 1)) >= _UNUSUAL * unevenness
    strongest = _widened(np.abs(value - 1), patch)
    defects, called = [], np.zeros(value.shape, bool)
    for sign in (1, -1):
        away = sign * (value - 1)
        scores = ndimage.uniform_filter(away, patch) / absorption.error
        certain = (scores >= _SIGNIFICANT) & unusual & (sign * logs >= np.log(contrast))
        certain &= measured & trusted
        # An edge lies at half the height of its defect, and a dip to there parts two defects.
        inside = away >= ndimage.maximum_filter(away, np.bitwise_or(patch, 1)) / 2
        labels, _ = ndimage.label(inside & (sign * logs >= np.log(contrast) / 2))
        for label, box in enumerate(ndimage.find_objects(labels), 1):
            own = labels[box] == label
            seen, patches = own & measured[box], own.sum() / np.prod(patch)
            # A small and weak area beside a strong defect is an echo of its edge.
            echo = patches < 1 and (away[box] < strongest[box] / 2)[own].all()
            if patches >= _LEAST_AREA and not echo and (certain[box] & own).any():
                level = float(np.median(value[box][seen]))
                score = scores[box][seen].max()
                defects.append(_defect(absorption, measured, box, seen, level, score, pixel_mm))
                called[box] |= own
    return tuple(sorted(defects)), called


def _widened(values: np.ndarray, pixels: ArrayLike) -> np.ndarray:
    """Return the largest value within so many pixels, down and across."""
    return ndimage.maximum_filter(values, np.multiply(pixels, 2) + 1)


def _require_fitting_light(misfits: np.ndarray, numbers: np.ndarray, has_flaws: bool) -> None:
    """Refuse light that is wrong. A few shots may miss because they fell on a flaw."""
    usual = float(np.median(misfits))
    limit = np.inf if has_flaws else max(_SHOT_MISFIT, _STANDS_OUT * usual)
    if usual > _USUAL_MISFIT:
        limit = _USUAL_MISFIT
    if (unfit := numbers[~(misfits <= limit)]).size:
        named = ", ".join(map(str, unfit[:_NAMED_SHOTS])) + ", …" * (len(unfit) > _NAMED_SHOTS)
        raise NoCallsError(
            f"The set-up's light does not fit the recording: it leaves over {limit:.0%} of the "
            f"heat unexplained in {len(unfit)} of {len(misfits)} shots ({named}, counted from 0). "
            "Check that it is in the order of the shots and not mirrored, and its place and scale."
        )


def _follows_the_light(absorption: AbsorptionMap) -> bool:
    """Tell whether the exposure explains most of the map, as it does if its shape is wrong."""
    fit, lit = absorption.fit, absorption.lit
    nearby = _widened(fit.exposure, np.multiply(fit.patch, 2))
    away = np.minimum(absorption.value[lit], 3) - 1
    # Coarse classes, since the fitted powers make the exposure follow any defect a little.
    classes = np.minimum(_CLASSES * fit.exposure[lit] / nearby[lit], _CLASSES - 1).astype(int)
    means = np.bincount(classes, away) / np.maximum(np.bincount(classes), 1)
    explained = means[classes].std()
    return bool(explained > max(_FOLLOWS, away.std() / 2))


def _defect(
    absorption: AbsorptionMap,
    measured: np.ndarray,
    box: tuple[slice, ...],
    seen: np.ndarray,
    level: float,
    score: float,
    pixel_mm: float,
) -> Defect:
    rows, columns = (place + span.start for place, span in zip(np.nonzero(seen), box, strict=True))
    edges = []
    for sign, farthest in ((-1, columns.argmin()), (1, columns.argmax())):
        row, column = rows[farthest], columns[farthest]
        shares = np.clip((absorption.value[row] - 1) / (level - 1), 0, 1)
        outward = slice(column, None, sign)
        # The last pixel and the next share the edge between them.
        edge = column + 0.5 + sign * (shares[outward][:2].sum() - 0.5)
        # A defect that borders on the dark may go on in it.
        dark = int(np.argmax(np.r_[measured[row, outward][1:], True]))
        reach = absorption.edge[1]
        ends = np.sort([edge - sign * reach, edge, edge + sign * (reach + dark)])
        edges.append(pixel_mm * np.clip(ends, 0, len(shares)))
    lefts, rights = edges
    widths = np.maximum(rights - lefts[::-1], 0)
    top, bottom = pixel_mm * np.array([rows.min(), rows.max() + 1])
    if len(measured) == 1:
        top = bottom = np.nan
    # Of a defect that is smaller than a patch, the data fix only the area times the contrast.
    doubt = np.clip(np.prod(absorption.fit.patch) / seen.sum(), 1, _MOST_DOUBT)
    error = 2 * np.median(absorption.error[box][seen])
    contrasts = np.sort(1 + (level - 1) * np.array([1 / doubt, doubt])) + np.array([-error, error])
    lengths = [*lefts[::2], *rights[::2], *widths[::2], top, bottom]
    values = np.array([lefts[1], rights[1], widths[1], special.ndtr(score), *lengths]).tolist()
    absorbs = "more" if level > 1 else "less"
    return Defect._make([*values, absorbs, level, *np.maximum(contrasts, 0).tolist()])
