"""What late thermograms show about the filmed face: its emissivity, its marks and its ends."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from proxfold.inspection.checks.edges import open_ends
from proxfold.inspection.checks.emissivity import emissivity_of
from proxfold.inspection.checks.marks import Marks, find_marks, smooth_curves
from proxfold.inspection.evidence import Repair
from proxfold.inspection.repairs import stretches
from proxfold.inspection.setup import Setup
from proxfold.photothermal.physics.plate import Plate

_NOTED_EMISSIVITY = 1.1


@dataclass(frozen=True, eq=False)
class Face:
    """The filmed face, across the stripes.

    Attributes:
        emissivity: Relative to that of most of the face, (positions,).
        marks: That remain once the readings are divided by it.
        open_ends: Whether heat crosses the region's first end, and its last.
    """

    emissivity: np.ndarray
    marks: Marks
    open_ends: tuple[bool, bool]

    @property
    def repairs(self) -> list[Repair]:
        """Its lines in the count of repairs."""
        other = np.abs(np.log(self.emissivity)) > np.log(_NOTED_EMISSIVITY)
        places = tuple(stretches(other, self.marks.setup))
        corrected = Repair("stretches of another emissivity", len(places), "corrected", places)
        return [self.marks.repair, corrected]

    @property
    def notes(self) -> list[str]:
        """What to do about an open end."""
        setup = self.marks.setup
        names = ("left", "right") if setup.stripes == "vertical" else ("top", "bottom")
        return [
            f"Heat crosses the {name} end of the region, so a margin there was not inspected. "
            f"To inspect it, widen `{setup.across}s`."
            for name, crossed in zip(names, self.open_ends, strict=True)
            if crossed
        ]


class Profiles(NamedTuple):
    """Each shot's mean rise in some frames.

    Attributes:
        rises: (shots, positions).
        since_pulse_s: From the end of the pulse to the first of those frames.
    """

    rises: np.ndarray
    since_pulse_s: float


def read_face(late: Profiles, warm: Profiles, setup: Setup, plate: Plate) -> Face:
    """Compare late profiles with the smooth curves that diffusion allows.

    Args:
        late: As smooth as the recording has them, to show what is sharp.
        warm: Earlier ones, whose slopes are steeper.
        setup: Gives the region.
        plate: What was filmed.
    """
    mean, since_pulse_s = late.rises.mean(axis=0), late.since_pulse_s
    emissivity = np.ones(len(mean), np.float32)
    marks = find_marks(mean, setup, plate, since_pulse_s)
    smooth = smooth_curves(len(mean), plate, since_pulse_s)
    # On the rear face the deblurring would amplify what the correction leaves.
    if marks.objection and smooth is not None and plate.geometry == "reflection":
        emissivity = emissivity_of(mean, smooth)
        marks = find_marks(mean / emissivity, setup, plate, since_pulse_s, emissivity)
    if marks.objection and not marks.sharp and setup.is_video:  # Left to the check on cooling.
        marks = Marks(np.zeros(len(mean), bool), setup)
    repaired = warm.rises / emissivity
    marks.remove(repaired)
    return Face(emissivity, marks, open_ends(repaired, plate, warm.since_pulse_s))
