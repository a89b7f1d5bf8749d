"""Gauss–Newton rounds on the absorption and the light's errors in one window of a line."""

import numpy as np
from scipy import ndimage

from proxfold.photothermal.known_light import errors, priors
from proxfold.photothermal.known_light.fit import Fit, by_light, patch_size, usual_level
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.normal_equations import Linearised, NormalEquations
from proxfold.photothermal.known_light.strips import Strip, strips_of
from proxfold.photothermal.known_light.windows import Window
from proxfold.photothermal.physics.plate import Plate

# The constants were chosen on validation plates. Lengths are shares of the heat's spread.
_ROUNDS, _REWEIGHTINGS, _SETTLED = 10, 3, 6
_FIRST_NOISE, _COOLING = 0.1, 0.3
_OFFSET = 0.3
# An error in the light repeats from shot to shot, and so counts for this much more than noise.
_REPEATED = 2.5
# Without this limit, a fit to few shots would put every defect down to errors in the light.
_MOST_ERROR, _FEW_SHOTS = 0.04, 20
# No shared unknown moves by more of its prior's standard deviations in one step.
_LONGEST_STEP = 5.0
# The prior on each shot's shift and log power follows the shots themselves, within these bounds.
_LEAST_OWN, _MOST_OWN = np.array([0.015, 0.02]), np.array([0.1, 0.25])
_JUMP, _LAST_JUMP, _PULL, _KNEE = 1.5, 8.0, 14.0, 0.3
# Modes whose whitened gain is below this share of the largest do not pay for their cost.
_WEAK = 0.03
# Among the shared unknowns: the offset of all shots, the errors of the gains, the light's shape.
_GAINS, _AMOUNTS = slice(1, 4), slice(4, None)


class WindowFit:
    """The assumed noise starts at a tenth of the signal, or the first steps would diverge.

    Args:
        window: The data.
        light: On the window's source, in one row, and nowhere above 1.
        plate: What was filmed.
        noise: The standard deviation in one mode.
    """

    def __init__(self, window: Window, light: Illumination, plate: Plate, noise: float) -> None:
        self._window, self._nominal, self._pixel_mm = window, light, plate.pixel_mm
        self._length = plate.spread_mm / plate.pixel_mm
        self._feature = min(light.feature, self._length)
        reach = int(_OFFSET * self._length + 0.6 * self._feature) + 2
        self._strips = strips_of(light, reach, self._feature)
        self._lit = np.concatenate([strip.shots for strip in self._strips])
        self._unit = errors.heat_level(window.data[self._lit], window.gains)
        self._data, self._noise = window.data / self._unit, noise / self._unit
        self._gain_shapes = errors.gain_shapes(window.gains)
        self._exposure = np.linalg.norm(light.values[:, 0], axis=0)
        self._absorption = np.ones(len(self._exposure))
        self._shared = np.zeros(_AMOUNTS.start + self._strips[0].deviations)
        self._own = np.zeros((len(window.data), 2))
        self._spreads = 1.5 * _LEAST_OWN * [self._length, 1]
        self._trust = np.ones(len(window.data))

    def run(self) -> Fit:
        """Return the fit on the window's source."""
        self._evaluate()
        model = self._data - self._residual
        self._absorption *= np.linalg.norm(self._data) / np.linalg.norm(model)
        for number in range(_ROUNDS):
            self._evaluate()
            self._weigh(number)
            self._step(number)
        self._evaluate()
        self._weigh(_ROUNDS)
        return self._result()

    @property
    def _shifts(self) -> np.ndarray:
        return _OFFSET * self._length * self._shared[0] + self._own[:, 0]

    def _evaluate(self) -> None:
        """Find the light and the residual for the present unknowns."""
        gains = self._window.gains * np.exp(self._shared[_GAINS] @ self._gain_shapes)
        self._blur = gains[:, None] * self._window.modes
        self._lights, self._residual = [], self._data.copy()
        for strip in self._strips:
            shots, columns = strip.shots, strip.columns
            powers = np.exp(self._own[shots, 1:])
            light, slope = powers * strip.light(self._shared[_AMOUNTS], self._shifts[shots])
            self._residual[shots] -= light * self._absorption[columns] @ self._blur[:, columns].T
            self._lights.append((light, slope))

    def _weigh(self, number: int) -> None:
        """Let the residual say how far each mode and each shot is to be trusted."""
        gains, lit = self._window.gains, self._lit
        noise = max(self._noise, _FIRST_NOISE * _COOLING**number)
        error = errors.light_error(self._residual[lit] * self._trust[lit, None], gains, noise)
        error = min(error, max(_MOST_ERROR, _COOLING**number) * min(len(lit) / _FEW_SHOTS, 1))
        self._weights = 1 / np.hypot(noise, _REPEATED * error * gains)
        if number > 2:
            self._trust[lit] = errors.shot_weights(
                self._residual[lit] / np.hypot(noise, error * gains)
            )
            units = np.array([self._length, 1])
            spreads = np.sqrt(np.mean(self._own[lit] ** 2, axis=0))
            self._spreads = np.clip(spreads, _LEAST_OWN * units, _MOST_OWN * units)

    def _step(self, number: int) -> None:
        passed = self._weights * self._window.gains
        modes = max(int(np.count_nonzero(passed > _WEAK * passed[0])), 2)
        pairs = zip(self._strips, self._lights, strict=True)
        strips = [self._linearised(strip, *lights, modes) for strip, lights in pairs]
        equations = NormalEquations(strips, len(self._absorption), self._spreads)
        level = usual_level(self._absorption, self._exposure)
        guess = start = self._absorption / level
        if number > _SETTLED:
            guess = priors.with_deeper_gaps(start, self._length)
        for inner in range(_REWEIGHTINGS):
            couplings, pulls = self._precisions(guess, number + inner / _REWEIGHTINGS)
            barrier = 100.0 * (guess < 0)
            descent = np.diff(couplings * np.diff(start), prepend=0, append=0)
            descent -= pulls * (start - 1) + barrier * start
            step, shared_step = equations.step(
                self._shared, couplings / level**2, (pulls + barrier) / level**2, descent / level
            )
            guess = start + step / level
        share = 1 / max(np.abs(shared_step).max() / _LONGEST_STEP, 1)
        self._absorption += share * step
        self._shared += share * shared_step
        limit = np.array([0.3 * self._feature, 0.5])
        for strip, own in zip(self._strips, equations.own_steps(step, shared_step), strict=True):
            self._own[strip.shots] += np.clip(share * own, -limit, limit)

    def _linearised(
        self, strip: Strip, light: np.ndarray, slope: np.ndarray, modes: int
    ) -> Linearised:
        shots, weights = strip.shots, self._weights[:modes]
        blur, trust = weights[:, None] * self._blur[:modes, strip.columns], self._trust[shots, None]
        heat = (blur * self._absorption[strip.columns]).T
        model, moved = trust * light @ heat, trust * slope @ heat
        deviations = strip.shifted_deviations(self._shifts[shots]) @ heat.astype(np.float32)
        shared = [
            _OFFSET * self._length * moved[None],
            self._gain_shapes[:, None, :modes] * model,
            deviations * (trust * np.exp(self._own[shots, 1:])),
            trust * weights * self._residual[None, shots, :modes],
        ]
        by_shot = np.concatenate([terms.swapaxes(0, 1) for terms in shared], axis=1)
        own = np.stack([moved, model], axis=1)
        return Linearised(strip.columns, trust * light, blur, own, by_shot, self._own[shots])

    def _precisions(self, relative: np.ndarray, number: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the weights of the squared jumps, and of the squared distances from 1.

        The penalties start smooth and convex, and tighten only once the edges have formed.
        """
        softness, knee = max(0.3 * 0.4**number, 1e-3), max(8 * 0.5**number, _KNEE)
        strength = min(_JUMP * 2 ** max(number - _SETTLED, 0), _LAST_JUMP)
        jumps, away = priors.jumps(relative)[:-1], np.abs(relative - 1)
        couplings = strength / ((jumps + knee) * (jumps + softness))
        return couplings, _PULL / self._length / ((away + knee) * (away + max(softness, 0.02)))

    def _result(self) -> Fit:
        weights, amounts = self._weights, self._shared[_AMOUNTS]
        equations = np.sum([strip.comparison(amounts) for strip in self._strips], axis=0)
        factor, shift, variance, _ = np.linalg.lstsq(equations[:, :4], equations[:, 4])[0]
        columns = len(self._exposure)
        patch = patch_size(self._nominal.values, 2, weights * self._window.gains, columns)
        squares, information, fitted, nominal = np.zeros(columns), np.zeros(columns), 0.0, 0.0
        for strip, (light, _) in zip(self._strips, self._lights, strict=True):
            on_patch = self._trust[strip.shots, None] * ndimage.uniform_filter1d(light, patch)
            information[strip.columns] += (on_patch**2).sum(axis=0)
            squares[strip.columns] += (light**2).sum(axis=0)
            fitted += light.sum()
            nominal += self._nominal.values[strip.shots].sum()
        response = patch * weights[:, None] * ndimage.uniform_filter1d(self._blur, patch)
        information *= (response**2).sum(axis=0)
        # Windows agree on the unit of the absorption if each takes the nominal light's.
        unit = self._unit * fitted / nominal
        shifts_mm = self._pixel_mm * (self._shifts + shift / max(factor, 0.1))
        gains = self._window.gains
        numbers = np.pi * np.arange(len(gains)) * self._length / columns
        misfits = errors.misfits(self._data, self._residual, gains, numbers, self._noise)
        return Fit(
            absorption=unit * np.maximum(self._absorption, 0)[None],
            spread=unit / np.sqrt(np.maximum(information, 1e-30))[None],
            exposure=np.sqrt(squares)[None],
            patch=(1, patch),
            shifts_mm=np.stack([0 * shifts_mm, shifts_mm], axis=1),
            powers=np.exp(self._own[:, 1]),
            misfits=misfits,
            local_misfit=by_light(misfits, self._nominal.values),
            blur_mm=self._pixel_mm * float(np.sqrt(max(variance, 0) / max(factor, 0.1))),
        )
