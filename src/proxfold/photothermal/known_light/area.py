"""The absorption as a map. Steps of the library's solver alternate with those on the light."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from proxfold.base.errors import InputError
from proxfold.core.proximal_gradient import ProximalGradient
from proxfold.photothermal.known_light import errors, priors
from proxfold.photothermal.known_light.area_modes import AreaMeasurement
from proxfold.photothermal.known_light.fit import Fit, by_light, patch_size, usual_level
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.lit_plate import Cosines, LitPlate
from proxfold.photothermal.known_light.map_prior import MapPrior
from proxfold.photothermal.known_light.projection import BLUR, Projection
from proxfold.photothermal.known_light.rim import Rim

MAX_SHOTS = 1000


class _Stage(NamedTuple):
    """Steps on the absorption, on pixels of which about so many make up the heat's spread."""

    pixels: int
    steps: int
    reweighted: bool = True
    refits_light: bool = True


# The constants were chosen on validation plates. Lengths are shares of the heat's spread.
_STAGES = (
    *(_Stage(15, steps, reweighted=False) for steps in (0, 0, 0, 0, 15, 20, 25)),
    *[_Stage(15, 30)] * 3,
    _Stage(30, 25),
    *[_Stage(30, 25, refits_light=False)] * 2,
)
# The priors' standard deviations: of all shots' offset, and of each one's shift and log power.
_OFFSET, _SHIFT, _POWER = 0.3, 0.03, 0.05
# The residual holds what the map has yet to explain, so a step on the light trusts it this many
# times less, and moves nothing by more than so many of its prior's standard deviations. The prior's
# curvature counts several times over, which damps what the data hardly fix.
_CAUTION, _LONGEST_STEP, _DAMPING = 3.0, 3.0, 4.0
# A pixel is measured if the rim leaves this share of the evidence on it.
_LEAST_KEPT = 0.25
# Assuming this much error in the light flattens the whitened gains, so that the solver is quick.
_LEAST_ERROR = 0.02
# Among the shared unknowns: the offset of all shots, the light's amounts, the errors of the gains.
_SHIFTS, _AMOUNTS, _GAINS = slice(0, 2), slice(2, 2 + Projection.AMOUNTS), slice(-3, None)


def fit_area(measurement: AreaMeasurement, light: Illumination) -> Fit:
    """Fit the absorption and the light's errors. The light lies on the filmed pixels."""
    shots, (rows, columns) = len(measurement.modes), measurement.shape
    if light.values.shape not in ((shots, rows, columns), (shots, 1, columns)):
        raise InputError(
            f"the light needs the shape ({shots}, {rows}, {columns}), got {light.values.shape}"
        )
    if shots > MAX_SHOTS:
        raise InputError(
            f"{shots} shots, and a map takes at most {MAX_SHOTS}; give fewer, or set `rows` to a "
            "part of the plate that is the same all along the stripes"
        )
    return _AreaFit(measurement.in_band(), light.normalised().values).run()


class _AreaFit:
    """The unknowns are the map, each shot's own shift and power, and what all shots share."""

    _absorption: np.ndarray
    _weights: np.ndarray
    _plate: LitPlate

    def __init__(self, measurement: AreaMeasurement, nominal: np.ndarray) -> None:
        self._measurement, self._nominal = measurement, nominal
        self._length = measurement.plate.spread_mm / measurement.plate.pixel_mm
        self._feature = min(Illumination(nominal).feature, self._length)
        shots, gains = len(nominal), measurement.gains
        self._mixing = _mixing(nominal)
        mixed = np.tensordot(self._mixing, measurement.modes, 1)
        self._unit = errors.heat_level(mixed, gains)
        self._data = (measurement.modes / self._unit).astype(np.float32)
        self._noise = max(measurement.noise / self._unit, 1e-6)
        self._gain_shapes = errors.gain_shapes(np.maximum(gains, self._noise))
        self._own, self._shared = np.zeros((shots, 3)), np.zeros(_AMOUNTS.stop + 3)
        self._shared[_AMOUNTS.start] = 0.2
        self._error, self._by = 1.0, 0

    def run(self) -> Fit:
        for number, stage in enumerate(_STAGES):
            if (by := max(round(self._length / stage.pixels), 1)) != self._by:
                self._regrid(by)
                self._render()
            self._weigh(number)
            if stage.steps:
                self._step_absorption(stage)
            if stage.refits_light:
                self._step_light(own=number > 0)
                self._render()
        self._weigh(len(_STAGES))
        return self._result()

    def _regrid(self, by: int) -> None:
        """Move to pixels that join ``by`` × ``by`` of the camera's."""
        shape, modes = self._measurement.shape, self._data.shape[1:]
        coarse = tuple(-(-pixels // by) for pixels in shape)
        nominal = Illumination(self._nominal).binned(by).values
        self._projection = Projection(nominal, self._feature / by)
        self._cosines = Cosines(modes[0], shape[0], by), Cosines(modes[1], shape[1], by)
        self._exposure = np.broadcast_to(np.linalg.norm(nominal, axis=0), coarse)
        self._light = np.empty_like(nominal)
        self._absorption = (
            _resampled(self._absorption, by / self._by, coarse)
            if self._by
            else np.ones(coarse, np.float32)
        )
        self._prior, self._by = MapPrior().prepared(self._absorption, 2), by

    @property
    def _shifts(self) -> np.ndarray:
        return self._own[:, :2] + _OFFSET * self._length * self._shared[_SHIFTS]

    def _render(self) -> None:
        blur, *amounts = self._shared[_AMOUNTS].astype(np.float32).tolist()
        for shot, shift in enumerate(self._shifts / self._by):
            light = self._projection.sharp(shot, shift, float(np.exp(self._own[shot, 2])), blur)
            deviations = self._projection.derivatives(light)[3:]
            self._light[shot] = light + np.tensordot(np.array(amounts, np.float32), deviations, 1)

    def _weigh(self, number: int) -> None:
        """Let the residual say how far each mode is to be trusted, and set up the operator."""
        nominal = self._measurement.gains
        gains = nominal * np.exp(np.tensordot(self._shared[_GAINS], self._gain_shapes, 1))
        noise = max(self._noise, 0.02 * 0.55**number)
        if number:
            modes = replace(self._plate, cosines=self._cosines).modes(self._light, self._absorption)
            data, model = (
                self._plate.mixed(self._weights * x) for x in (self._data, gains * modes)
            )
            # A change in the light's shape also changes its sum, beyond the first order.
            factor = float(np.clip(np.vdot(model, data) / np.vdot(model, model), 0.5, 2))
            self._absorption, residual = factor * self._absorption, data - factor * model
            flat = (residual / self._weights).reshape(len(residual), -1)
            self._error = errors.light_error(flat, nominal.ravel(), noise)
        weights = 1 / np.hypot(noise, max(self._error, _LEAST_ERROR) * nominal)
        self._weights = weights.astype(np.float32)
        rim = Rim(self._measurement, weights, self._nominal)
        passed = (weights * gains).astype(np.float32)
        self._plate = LitPlate(self._light, self._cosines, passed, rim, self._mixing)
        self._target = self._plate.mixed(self._weights * self._data)
        # The whitened residual's size in the modes that count, which the floors keep below 1.
        expected = weights * np.hypot(self._noise, self._error * nominal)
        self._scatter = float(np.sqrt(np.average(expected**2, weights=passed**2)))
        if not number:
            model = self._plate.forward(self._absorption)
            self._absorption *= np.linalg.norm(self._target) / np.linalg.norm(model)

    def _step_absorption(self, stage: _Stage) -> None:
        level, length = usual_level(self._absorption, self._exposure), self._length / self._by
        relative = self._absorption / level
        if stage.pixels == _STAGES[-1].pixels:
            relative = priors.with_deeper_gaps(relative, length)
        self._prior.weigh(self._plate, self._exposure, length, self._scatter, level)
        if stage.reweighted:
            self._prior.reweigh(relative, length)
        solver = ProximalGradient(self._plate, self._target, self._prior, level * relative)
        self._absorption = solver.advance(stage.steps)

    def _step_light(self, own: bool) -> None:
        """Take one Gauss–Newton step on the light, with a free factor on the absorption.

        The first steps take the plate for sound, so that the map cannot take up what is wrong
        with the light. The very first leaves each shot's ``own`` shift and power alone.
        """
        plate, shots, absorption = self._plate, len(self._light), self._absorption
        slopes = np.stack(
            [plate.modes(self._projection.derivatives(light), absorption) for light in self._light],
            axis=1,
        )
        slopes[:2] /= self._by
        model = plate.modes(self._light, absorption)
        terms = [*slopes, *(self._gain_shapes[:, None] * model), model]
        terms = [term * plate.gains for term in terms]
        terms.append(self._weights * self._data - terms[-1])
        flat = np.array([plate.rim.forward(term).reshape(shots, -1) for term in terms], float)
        by_own = flat[[0, 1, -2]].swapaxes(0, 1)
        flat[_SHIFTS] *= _OFFSET * self._length
        trust = errors.shot_weights(flat[-1], 1e-6) / (_CAUTION * self._scatter)
        metric = self._mixing.T @ self._mixing * np.outer(trust, trust)
        rows, weighted = by_own.reshape(3 * shots, -1), metric @ flat
        crossed = np.einsum("sik,tsk->sit", by_own, weighted).reshape(3 * shots, -1)
        corner = np.tensordot(flat, weighted, ((1, 2), (1, 2)))
        normal = np.block(
            [[rows @ rows.T * np.kron(metric, np.ones((3, 3))), crossed], [crossed.T, corner]]
        )
        values = np.r_[self._own.ravel(), self._shared, 0]
        spreads = np.tile([_SHIFT * self._length] * 2 + [_POWER], shots)
        precisions = np.r_[spreads**-2.0, np.ones(len(self._shared) + 1)]
        free = np.arange(len(values)) >= (0 if own else 3 * shots)
        system, step = normal[:-1, :-1] + np.diag(_DAMPING * precisions), np.zeros(len(values))
        descent = normal[:-1, -1] - precisions * values
        step[free] = np.linalg.solve(system[np.ix_(free, free)], descent[free])
        step /= max(np.abs(step * np.sqrt(precisions)).max() / _LONGEST_STEP, 1)
        self._own += step[: 3 * shots].reshape(shots, 3)
        self._shared += step[3 * shots : -1]
        self._absorption = absorption * float(np.clip(1 + step[-1], 0.5, 2))

    def _result(self) -> Fit:
        by, shape, passed = self._by, self._measurement.shape, self._plate.gains
        patch = (
            patch_size(self._nominal, 1, passed[:, 0], shape[0]),
            patch_size(self._nominal, 2, passed[0], shape[1]),
        )
        misfits = self._misfits()
        pixel_mm, blur = self._measurement.plate.pixel_mm, max(self._shared[_AMOUNTS.start], 0)
        return Fit(
            absorption=_resampled(self._absorption, 1 / by, shape),
            spread=self._spread(patch),
            exposure=_resampled(np.linalg.norm(self._light, axis=0), 1 / by, shape),
            patch=patch,
            shifts_mm=pixel_mm * self._shifts,
            powers=np.exp(self._own[:, 2]),
            misfits=misfits,
            local_misfit=np.broadcast_to(by_light(misfits, self._nominal), shape),
            blur_mm=float(pixel_mm * BLUR * self._feature * np.sqrt(blur)),
        )

    def _spread(self, patch: tuple[int, int]) -> np.ndarray:
        """Return the standard deviation of a patch's absorption, from its effect on the data."""
        plate, by, shape = self._plate, self._by, self._measurement.shape
        sides, mixed = (
            [max(side // by, 1) for side in patch],
            np.tensordot(self._mixing, self._light, 1),
        )
        light = sum(ndimage.uniform_filter(shot, sides) ** 2 for shot in mixed)
        down, across = (
            side * np.sinc(side * np.arange(modes) / (2 * pixels)) / np.sqrt(pixels)
            for side, modes, pixels in zip(patch, plate.gains.shape, shape, strict=True)
        )
        information = light * np.sum((plate.gains * np.outer(down, across)) ** 2) / self._scatter**2
        spread = _resampled(1 / np.sqrt(np.maximum(information, 1e-30)), 1 / by, shape)
        kept = plate.rim.kept_share()
        return np.where(kept > _LEAST_KEPT, spread / np.sqrt(kept + 1e-9), np.inf)

    def _misfits(self) -> np.ndarray:
        plate, gains = self._plate, self._measurement.gains
        seen = plate.rim.forward(self._weights * self._data)
        model = plate.rim.forward(plate.modes(self._light, self._absorption) * plate.gains)
        data, residual = ((x / self._weights).reshape(len(x), -1) for x in (seen, seen - model))
        orders = np.indices(gains.shape).reshape(2, -1).T
        numbers = np.pi * self._length * np.linalg.norm(orders / self._measurement.shape, axis=1)
        return errors.misfits(data, residual, gains.ravel(), numbers, self._noise)


def _mixing(light: np.ndarray) -> np.ndarray:
    """Return the matrix that brings each strong mixture of the shots down to the usual strength."""
    flat = light.reshape(len(light), -1)
    strengths, mixtures = np.linalg.eigh((flat @ flat.T).astype(float))
    usual = max(strengths[:-1].sum() / max(len(light) - 1, 1), strengths[-1] / 1e3)
    return (mixtures / np.sqrt(np.maximum(strengths / usual, 1))).T.astype(np.float32)


def _resampled(values: np.ndarray, step: float, shape: tuple[int, ...]) -> np.ndarray:
    """Return a map of the given shape, each of whose pixels is ``step`` of the old ones wide."""
    return ndimage.affine_transform(
        values, [step, step], (step - 1) / 2, shape, order=1, mode="nearest"
    )
