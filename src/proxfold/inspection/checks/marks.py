"""Finds lines on the filmed face that no mask covers.

Some time after the pulse, diffusion has smoothed the temperature. What is still sharp then belongs
to the surface, and would be taken for a defect.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from proxfold.inspection.evidence import Repair
from proxfold.inspection.repairs import stretches
from proxfold.inspection.setup import Setup
from proxfold.photothermal.physics.plate import Plate
from proxfold.recordings.gaps import bridge, runs

# Modes that have decayed by exp(−12) are gone. Unless that includes all above k = 10 / L, a mark
# cannot be told from a stripe.
_DECAY, _FINEST_KL = 12, 10
_CONTRAST, _SIGNIFICANCE = 0.01, 6
# A mark loses this share of its height to a blur of this many thicknesses.
_EDGE_SHARE, _EDGE_WIDTH = 0.12, 0.05


@dataclass(frozen=True)
class Marks:
    """The positions under marks, as flags across the region of interest.

    Attributes:
        stepped: Whether some are only the edges of a wider mark.
        sharp: Whether any has an edge. A strong flaw just below the face shows too, but without.
    """

    flags: np.ndarray
    setup: Setup
    stepped: bool = False
    sharp: bool = False

    @property
    def spans(self) -> list[list[int]]:
        """Each mark as a mask would give it."""
        return (runs(self.flags) + self.setup.origin(self.setup.across)).tolist()

    @property
    def repair(self) -> Repair:
        """Their line in the count of repairs."""
        return Repair(
            "marks outside the masks",
            len(self.spans),
            "interpolated",
            tuple(stretches(self.flags, self.setup)),
        )

    @property
    def notes(self) -> list[str]:
        """Where they are."""
        return [f"Marks on the filmed face were found in {self._places}."] if self.spans else []

    @property
    def objection(self) -> str | None:
        """Why no calls may be made, if a mark is too wide to interpolate."""
        widest = self.setup.widest_gap
        if not (self.stepped or any(stop - start > widest for start, stop in self.spans)):
            return None
        return (
            f"The filmed face has a mark or an edge in {self._places}, wider than the {widest} "
            "pixels that can be interpolated. Remove it, or leave it outside the region."
        )

    @property
    def _places(self) -> str:
        return f"{self.setup.across}s {', '.join(map(str, self.spans))}"

    def remove(self, lines: np.ndarray) -> None:
        """Interpolate across them along the last axis, in place."""
        bridge(lines, self.flags, self.setup.widest_gap)


def smooth_curves(positions: int, plate: Plate, since_pulse_s: float) -> np.ndarray | None:
    """Return the curves that diffusion allows, (positions, curves); None if they are too sharp."""
    finest = np.sqrt(_DECAY / (plate.lateral_diffusivity_mm2_s * max(since_pulse_s, 1e-12)))
    count = int(finest * positions * plate.pixel_mm / np.pi) + 2
    if finest * plate.spread_mm > _FINEST_KL or count > positions / 4:
        return None
    x = (np.arange(positions) + 0.5) / positions
    # The powers allow for heat that flows out of the region at its edges.
    return np.column_stack([np.cos(np.pi * np.outer(x, np.arange(count))), x, x**2])


def find_marks(
    profile: np.ndarray,
    setup: Setup,
    plate: Plate,
    since_pulse_s: float,
    emissivity: np.ndarray | float = 1.0,
) -> Marks:
    """Compare a profile with the smooth curve that diffusion allows.

    Args:
        profile: The mean rise of all shots in some late frames, (positions,).
        setup: Gives the region.
        plate: What was filmed.
        since_pulse_s: From the end of the pulse to the first of those frames.
        emissivity: By which the profile, and so its noise, has been divided.
    """
    flags = np.zeros(len(profile), bool)
    basis = smooth_curves(len(profile), plate, since_pulse_s)
    if basis is None:
        return Marks(flags, setup)
    count = basis.shape[1] - 2
    noise = np.median(np.abs(np.diff(profile * emissivity, 2))) / (0.6745 * np.sqrt(6))
    noise /= emissivity
    for _ in range(6):
        smooth = basis @ np.linalg.lstsq(basis[~flags], profile[~flags], rcond=1e-6)[0]
        excess = np.abs(profile - smooth)
        limit = np.maximum(_SIGNIFICANCE * noise, _CONTRAST * np.maximum(smooth, smooth.mean()))
        # Until a mark is left out of the fit, the fit rings around it.
        nearby = ndimage.maximum_filter1d(excess, 4 * len(profile) // count)
        flags = ndimage.binary_dilation((excess > limit) & (excess > nearby / 2))
    left = ndimage.uniform_filter1d((profile - smooth) * ~flags, len(profile) // count // 2)
    # A line lies on one side of the smooth curve, and a step on both.
    sides = [np.sign(profile - smooth)[a:b][(excess > limit)[a:b]] for a, b in runs(flags)]
    two_sided = any(len(set(signs)) > 1 for signs in sides)
    stepped = two_sided or bool(flags.any() and (np.abs(left) > limit).any())
    width = max(_EDGE_WIDTH * plate.spread_mm / plate.pixel_mm, 1)
    detail = np.abs(profile - smooth - ndimage.gaussian_filter1d(profile - smooth, width))
    sharp = (detail * flags).max() > _EDGE_SHARE * (excess * flags).max()
    return Marks(flags, setup, stepped, bool(sharp))
