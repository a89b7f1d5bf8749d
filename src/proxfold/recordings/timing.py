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
        steps = np.diff(recording.times_s)
        usual = np.median(steps)
        # Cameras round their stamps to milliseconds.
        uneven = np.count_nonzero(np.abs(steps - usual) > max(usual / 2, 0.0011))
        if uneven:
            problems.append(f"The time stamps jump at {uneven} frame(s); frames may be missing.")
    return problems


def _rates(recording: Recording) -> dict[str, float]:
    rates = {"the header": recording.frame_rate_hz, "the time stamps": stamped_rate_hz(recording)}
    return {source: rate for source, rate in rates.items() if rate}


def _differ(rates: list[float]) -> bool:
    return bool(rates) and max(rates) > (1 + _TOLERANCE) * min(rates)
