"""Case 2 of the LBISTA paper: random stripes under random or even light, blurred by heat."""

from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.physics.band import MARGIN, passband, signal_norm
from proxfold.photothermal.physics.heat import blur_gains
from proxfold.photothermal.physics.plate import Plate

Probability = Annotated[float, Field(ge=1e-4, le=1)]

# These bound what a model file can make us allocate.
MAX_COLUMNS, MAX_VALUES = 2**16, 2**26


class Scene(Settings):
    """The upper half of the paper's Table I.

    Attributes:
        shots: N_meas.
        defect_pnz: The probability that a pixel is the centre of a stripe.
        thinned: From the left, a stripe cancels the centres in its right half.
        absorption: Of sound metal and of a stripe.
        line_width_mm: Of a laser line. None lights every shot fully.
        line_pnz: The probability that a pixel is the centre of a line, in each shot.
        snr_db: Sets the noise's variance to defect_pnz × 10^(−snr_db / 10), as the authors' code
            does, whatever the signal's power.
    """

    shots: PositiveInt
    defect_width_mm: PositiveFloat
    defect_pnz: Probability
    thinned: bool = False
    absorption: tuple[NonNegativeFloat, PositiveFloat] = (0.0, 1.0)
    line_width_mm: PositiveFloat | None = None
    line_pnz: Probability = 0.01
    snr_db: float

    @model_validator(mode="after")
    def _stripes_absorb_more(self) -> Self:
        if self.absorption[0] >= self.absorption[1]:
            raise ValueError("absorption must be lower for sound metal than for a stripe")
        return self


class Problem(Settings):
    """A scene on a plate, filmed.

    Attributes:
        times_s: One time, as in the paper, or the frames that the matched filter combines.
        band_limited: Keep only the modes that carry signal.
    """

    plate: Plate
    columns: int = Field(ge=1, le=MAX_COLUMNS)
    times_s: tuple[PositiveFloat, ...] = Field(min_length=1)
    scene: Scene
    band_limited: bool = True

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        widest = max(self.scene.defect_width_mm, self.scene.line_width_mm or 0)
        if self.pixels(widest) >= self.columns:
            raise ValueError(f"a width of {widest:g} mm does not fit in {self.columns} columns")
        if self.columns * max(self.scene.shots, len(self.times_s)) > MAX_VALUES:
            raise ValueError(f"columns times shots or frames must not exceed {MAX_VALUES}")
        return self

    def pixels(self, width_mm: float) -> int:
        """Return a width in whole pixels."""
        return max(round(width_mm / self.plate.pixel_mm), 1)

    @property
    def noise(self) -> float:
        """The noise's standard deviation."""
        return float(np.sqrt(self.scene.defect_pnz * 10 ** (-self.scene.snr_db / 10)))

    @property
    def lit_share(self) -> float:
        """The probability that a pixel is lit in a shot."""
        width = self.scene.line_width_mm
        return 1.0 if width is None else 1 - (1 - self.scene.line_pnz) ** self.pixels(width)

    @property
    def mean_heat(self) -> float:
        """The signal's expected mean, neglecting the edges and the thinning."""
        sound, black = self.scene.absorption
        covered = 1 - (1 - self.scene.defect_pnz) ** self.pixels(self.scene.defect_width_mm)
        return self.lit_share * (sound + (black - sound) * covered)

    def pattern_of(self, signal: np.ndarray) -> np.ndarray:
        """Estimate the 0/1 stripes, (..., columns), from a signal of (..., shots, columns)."""
        sound, black = self.scene.absorption
        return (signal.mean(axis=-2) / self.lit_share - sound) / (black - sound)


class Draw(NamedTuple):
    """One data set.

    Attributes:
        pattern: The stripes, Boolean with shape (columns,).
        light: Iᵐ, Boolean with shape (shots, columns), or (1, columns) if all shots are fully lit.
        modes: The noisy thermograms' cosine modes, (shots, Q).
    """

    pattern: np.ndarray
    light: np.ndarray
    modes: np.ndarray


class Sampler:
    """Draws data sets of a problem by equation 4: Tᵐ = Φ ∗ (Iᵐ ∘ a) + noise."""

    def __init__(self, problem: Problem, margin: float = MARGIN) -> None:
        self.problem, self._margin = problem, margin

    @cached_property
    def gains(self) -> np.ndarray:
        """Φ_reduc in the modes that are kept, (Q,)."""
        problem = self.problem
        gains = blur_gains(problem.plate, problem.columns, problem.times_s)
        amplitude = problem.mean_heat * np.sqrt(problem.columns * problem.scene.shots)
        band = passband(gains, problem.noise, amplitude, self._margin)
        return gains[: band if problem.band_limited else None].astype(np.float32)

    def pattern(self, rng: np.random.Generator) -> np.ndarray:
        """Draw stripes. An empty pattern has no NMSE, and is drawn again."""
        scene, columns = self.problem.scene, self.problem.columns
        width = self.problem.pixels(scene.defect_width_mm)
        pattern = np.zeros(columns, bool)
        while not pattern.any():
            first_free = 0
            starts = np.flatnonzero(rng.random(columns - width + 1) < scene.defect_pnz)
            for start in starts.tolist():
                if start >= first_free:
                    pattern[start : start + width] = True
                    first_free = start + width // 2 + 1 if scene.thinned else 0
        return pattern

    def light(self, rng: np.random.Generator) -> np.ndarray:
        """Draw each shot's laser lines."""
        scene, columns = self.problem.scene, self.problem.columns
        if scene.line_width_mm is None:
            return np.ones((1, columns), bool)
        width = self.problem.pixels(scene.line_width_mm)
        # Drawing the few lines is much quicker than a coin for each pixel, and the same in law.
        places = scene.shots * (columns - width + 1)
        chosen = rng.choice(places, rng.binomial(places, scene.line_pnz), replace=False)
        shots, starts = np.divmod(chosen, columns - width + 1)
        light = np.zeros((scene.shots, columns), bool)
        light[shots[:, None], starts[:, None] + np.arange(width)] = True
        return light

    def signal(self, pattern: np.ndarray, light: np.ndarray) -> np.ndarray:
        """Return xᵐ = Iᵐ ∘ a, with the shape of the light."""
        return light * self._absorption(pattern)[..., None, :]

    def mixed_signal(self, pattern: np.ndarray, light: np.ndarray, mix: np.ndarray) -> np.ndarray:
        """Return ``mix @ signal`` for (directions, shots) combinations of the shots."""
        mixed = np.zeros((len(mix), len(pattern)), np.float32)
        heated, signal = self._heated(pattern, light)
        mixed[:, heated] = mix @ signal
        return mixed

    def draw(self, rng: np.random.Generator, pattern: np.ndarray | None = None) -> Draw:
        """Draw a data set, with new stripes unless they are given."""
        pattern = self.pattern(rng) if pattern is None else pattern
        light = self.light(rng)
        basis = cosine_basis(len(self.gains), self.problem.columns)
        # Mode by mode, so that the low modes get the same noise whatever the band.
        noise = rng.standard_normal((len(self.gains), self.problem.scene.shots), np.float32).T
        heated, signal = self._heated(pattern, light)
        clean = signal @ basis[:, heated].T * self.gains
        return Draw(pattern, light, clean + np.float32(self.problem.noise) * noise)

    def _absorption(self, pattern: np.ndarray) -> np.ndarray:
        sound, black = np.array(self.problem.scene.absorption, np.float32)
        return np.where(pattern, black, sound)

    def _heated(
        self, pattern: np.ndarray, light: np.ndarray
    ) -> tuple[np.ndarray | slice, np.ndarray]:
        """Return some columns outside which the signal is zero, and the signal in them."""
        # Picking out the stripes pays only for many shots.
        only_stripes = self.problem.scene.absorption[0] == 0 and len(light) > 1
        heated = np.flatnonzero(pattern) if only_stripes else slice(None)
        return heated, self.signal(pattern[heated], light[:, heated])

    @cached_property
    def typical_norm(self) -> float:
        """The rms over data sets of the norm of the noiseless data."""
        draws = (self.draw(stream(0, "validation", index)) for index in range(64))
        norms = [signal_norm(draw.modes, self.problem.noise) for draw in draws]
        return float(np.sqrt(np.mean(np.square(norms))))
