"""From a user's masks, whatever they are, to the sensor that measures the same.

Masks that are Walsh, Haar or Fourier patterns are recognised, and get the fast transform.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from proxfold.base.errors import InputError
from proxfold.compressive.sensing.bases import Basis, Fourier, Haar, Walsh
from proxfold.compressive.sensing.sensor import SPARE, DenseSensor, Readout, Sensor, TransformSensor
from proxfold.compressive.sensing.spectrum import cosine_transform, natural_spectrum

MAX_DENSE = 2**27
"""The most values in masks that have no fast transform."""

_CHUNK = 2**22
_MEAN_MASKS = 64


class Multiples(NamedTuple):
    """Masks that each are a multiple of one function of a basis, plus a constant.

    Attributes:
        basis: Of the functions.
        indices: Of each mask's function.
        scales: The factor on that function, or 0 for a constant mask.
        levels: The factor on the constant function.
        paired: Each stands for the difference of two successive masks.
    """

    basis: Basis
    indices: np.ndarray
    scales: np.ndarray
    levels: np.ndarray
    paired: bool = False


def real_parts(values: np.ndarray, axis: int) -> np.ndarray:
    """Replace each complex mask or reading along an axis by its real and its imaginary part."""
    if not np.iscomplexobj(values):
        return values
    shape = (*values.shape[:axis], -1, *values.shape[axis + 1 :])
    return np.stack([values.real, values.imag], axis + 1).reshape(shape)


def own_sensor(masks: np.ndarray, block: tuple[int, int]) -> Sensor:
    """Return the sensor with the same row space as masks of shape (M, N), real or complex."""
    if multiples := recognised(masks, block):
        return transform_sensor(multiples)
    if masks.size > MAX_DENSE:
        raise InputError(
            f"masks: {len(masks)} of {masks.shape[1]} pixels are more than the limit of "
            f"{MAX_DENSE:,} values; only Walsh, Haar and Fourier patterns may have more"
        )
    return _dense_sensor(real_parts(masks, 0).astype(np.float64), block)


def recognised(masks: np.ndarray, block: tuple[int, int]) -> Multiples | None:
    """Return the masks as multiples of a basis's functions, if they or their pairs are that.

    A few test images tell: one gives a mask's constant, one its factor, one its function's index,
    and a random one checks all three.
    """
    bases = [kind(block) for kind in (Walsh, Haar, Fourier) if kind.suits(block)]
    index = np.arange(masks.shape[1])
    # An index is read in two digits, so that masks of single precision give it.
    digits = np.divmod(index, 1024)
    tests = np.array(
        [index == 0, index > 0, *digits, np.random.default_rng(0).normal(size=len(index))]
    )
    images = np.concatenate([basis.synthesise(tests) for basis in bases]).T
    step = max(_CHUNK // masks.shape[1], 1)
    parts = [real_parts(masks[at : at + step], 0) @ images for at in range(0, len(masks), step)]
    answers = np.concatenate(parts)
    if not np.isfinite(answers).all():
        raise InputError("masks: hold something other than finite numbers")
    if not answers.any():
        raise InputError("masks: hold only zeros")
    for paired in (False, True) if len(answers) % 2 == 0 else (False,):
        shown = answers[::2] - answers[1::2] if paired else answers
        for basis, part in zip(bases, np.split(shown, len(bases), axis=1), strict=True):
            levels, scales, high, low, check = part.T
            rounding = 1e-4 * np.abs(part[:, :2]).sum(axis=1) + 1e-7 * np.abs(part[:, :2]).max()
            levels, scales = (np.where(abs(v) > rounding, v, 0) for v in (levels, scales))
            high, low = (np.rint(v / np.where(scales, scales, np.inf)) for v in (high, low))
            indices = np.clip(1024 * high + low, 0, basis.size - 1).astype(int)
            misfit = check - levels * tests[-1, 0] - scales * tests[-1, indices]
            if scales.any() and (np.abs(misfit) <= 10 * rounding).all():
                return Multiples(basis, indices, scales, levels, paired)
    return None


def transform_sensor(multiples: Multiples) -> TransformSensor:
    """Return the sensor that has one row for each function in the masks."""
    basis, indices, scales, levels, paired = multiples
    variances, count = basis.variances(natural_spectrum(basis.shape)), len(indices)
    shown = np.flatnonzero(scales)
    functions, rows = np.unique(indices[shown], return_inverse=True)
    back = sparse.csr_array((scales[shown], (shown, rows)), (count, len(functions)))
    change = sparse.diags_array(1 / (back * back).sum(axis=0)) @ back.T
    if levels.any():
        mean = _mean_weights(multiples, variances)
        change = sparse.vstack([mean, change - sparse.csr_array((change @ levels)[:, None]) @ mean])
        back, functions = sparse.hstack([levels[:, None], back]), np.append(0, functions)
    energies = scales**2 + levels**2
    if paired:
        differences = sparse.kron(sparse.eye_array(count), [[1, -1]])
        change, back, energies = change @ differences, differences.T @ back / 2, energies.repeat(2)
    readout, order = _arranged(change.tocsr(), back.tocsc(), energies, variances[functions])
    readout = readout._replace(paired=paired)
    return TransformSensor(basis.shape, readout.noise_gains(), readout, basis, functions[order])


def _mean_weights(multiples: Multiples, variances: np.ndarray) -> Any:
    """Return the weights on the readings that give the constant function's coefficient.

    Without a mask that is all on, the finest masks serve: their own functions add least.
    """
    _, indices, scales, levels, _ = multiples
    used = (levels != 0) & (scales == 0)
    if not used.any():
        lit = np.unique(indices[levels != 0])
        used = np.isin(indices, lit[np.argsort(variances[lit])[:_MEAN_MASKS]])
    weights = levels * used
    return sparse.csr_array((weights / (weights @ weights))[None])


def _dense_sensor(raw: np.ndarray, block: tuple[int, int]) -> DenseSensor:
    """Orthonormalise by an orthogonal T, under which white noise stays uncorrelated.

    Directions that the masks barely see, such as that of a repeated mask, are dropped.
    """
    energies, merging = np.einsum("mn,mn->m", raw, raw), _merged_pairs(raw)
    raw = raw if merging is None else merging @ raw
    gram = raw @ raw.T if len(raw) <= raw.shape[1] else raw.T @ raw
    powers = gram.diagonal()
    if len(gram) == len(raw) and np.abs(gram - np.diag(powers)).max() < 1e-7 * powers.max():
        directions = sparse.eye_array(len(raw), format="csc")
    else:
        powers, directions = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    kept = powers > 1e-9 * powers.max()
    directions, lengths = directions[:, kept], sparse.diags_array(np.sqrt(powers[kept]))
    inverse = sparse.diags_array(powers[kept] ** -0.5)
    if len(gram) < len(raw):
        directions = raw @ directions @ inverse
    matrix = ((directions @ inverse).T @ raw).astype(np.float32)
    directions = directions if merging is None else merging.T @ directions
    variances = np.square(cosine_transform(matrix, block)) @ natural_spectrum(block).astype("f")
    readout, order = _arranged((directions @ inverse).T, directions @ lengths, energies, variances)
    return DenseSensor(block, readout.noise_gains(), readout, matrix[order])


def _merged_pairs(raw: np.ndarray) -> Any:
    """Return, for complementary pairs, the orthonormal map to their differences and their mean.

    That halves the masks to be orthonormalised, which takes an eighth of the time.
    """
    half = len(raw) // 2
    if len(raw) % 2 or half < 2:
        return None
    identity, step = sparse.eye_array(half), np.array([[1, -1]]) / math.sqrt(2)
    for first, second, differences in (
        (raw[::2], raw[1::2], sparse.kron(identity, step)),
        (raw[:half], raw[half:], sparse.kron(step, identity)),
    ):
        total = first[0] + second[0]
        if all(np.allclose(a + b, total) for a, b in zip(first, second, strict=True)):
            return sparse.vstack([np.full((1, len(raw)), len(raw) ** -0.5), differences]).tocsr()
    return None


def _arranged(
    change: Any, back: Any, energies: np.ndarray, variances: np.ndarray
) -> tuple[Readout, np.ndarray]:
    """Order the rows from strong to weak in a photograph, but end with a sample of the weaker half.

    The weaker rows are the most like what was not measured, so they are the ones to hold out.
    """
    strengths = variances / Readout(change, back, energies).noise_gains() ** 2
    order, count = np.argsort(-strengths, kind="stable"), len(variances)
    spare = count // 2 + np.random.default_rng(0).permutation(count - count // 2)[: count // SPARE]
    order = np.concatenate([np.delete(order, spare), order[spare]])
    return Readout(change[order], back[:, order], energies), order
