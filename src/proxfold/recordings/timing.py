"""Compares a file's time stamps with its stated frame rate and with the set-up's."""

import numpy as np

from proxfold.recordings.recording import Recording

_TOLERANCE = 0.02


def stamped_rate_hz(recording: Recording) -> float | None:
    """Return the mean rate by the frames' time stamps, if they give one."""
    times = recording.times_s
    if times is None or not times[-1] > times[0]:
        return None
    return float((len(times) - 1) / (times[-1] - times[0]))


def agreed_rate_hz(recording: Recording) -> float | None:
    """Return the frame rate, unless the file gives none or two that differ."""
    rates = list(_rates(recording).values())
    return rates[0] if rates and not _differ(rates) else None


def timing_problems(recording: Recording, frame_rate_hz: float | None = None) -> list[str]:
    """Return a sentence on rates that disagree, and one on uneven time stamps."""
    rates, problems = _rates(recording), []
    if frame_rate_hz:
        rates["the set-up"] = frame_rate_hz
    if _differ(list(rates.values())):
        claims = " and ".join(f"{rate:.5g} Hz by {source}" for source, rate in rates.items())
        advice = "The set-up's rate is used." if frame_rate_hz else "Set frame_rate_hz."
        problems.append(f"The frame rate is {claims}. {advice}")
    if recording.times_s is not None and stamped_rate_hz(recording):
        uneven = np.count_nonzero(_uneven(np.diff(recording.times_s)))
        if uneven:
            problems.append(f"The time stamps jump at {uneven} frame(s); frames may be missing.")
    return problems


def ticks_of(times_s: np.ndarray | None, frames: int) -> np.ndarray:
    """Return when each frame was taken, in usual steps from the first, so that lost ones show."""
    steps = np.ones(frames - 1) if times_s is None else np.diff(times_s)
    if not steps.size or not np.median(steps) > 0:
        return np.arange(frames)
    usual = np.median(steps)
    # A late stamp is followed by an early one, and only a lost frame delays all that follow.
    lags = np.cumsum(np.append(0, steps - steps[~_uneven(steps)].mean()))
    lasting = np.minimum.accumulate(lags[::-1])[::-1]
    missing = np.where(_uneven(steps), np.round(np.diff(lasting) / usual), 0)
    return np.arange(frames) + np.cumsum(np.append(0, missing)).astype(int)


def _uneven(steps_s: np.ndarray) -> np.ndarray:
    """Flag the steps between time stamps that differ from the usual one by more than rounding."""
    usual = np.quantile(steps_s, 0.5, method="lower")
    # Cameras round their stamps to milliseconds.
    return np.abs(steps_s - usual) > max(usual / 2, 0.0011)


def _rates(recording: Recording) -> dict[str, float]:
    rates = {"the header": recording.frame_rate_hz, "the time stamps": stamped_rate_hz(recording)}
    return {source: rate for source, rate in rates.items() if rate}


def _differ(rates: list[float]) -> bool:
    return bool(rates) and max(rates) > (1 + _TOLERANCE) * min(rates)
