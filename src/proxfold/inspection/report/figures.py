"""The report's figures, as PNG images for the page to embed."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from proxfold.inspection.checks.agreement import Agreement
from proxfold.inspection.findings import Findings
from proxfold.inspection.inspection import Inspection

_INK, _CALL, _UNSEEN = "#1f4e79", "#e69f00", "#9aa3ab"
_WIDTH_IN, _DPI = 9.0, 160


def draw_figures(inspection: Inspection) -> dict[str, str]:
    """Return each figure that the inspection has data for, in base 64."""
    figures = {"thermograms": _thermograms(inspection)}
    if inspection.findings.pattern.size:
        figures["pattern"] = _pattern(inspection.findings)
    if inspection.findings.map is not None:
        figures["map"] = _map(inspection, inspection.findings.map)
    if agreement := inspection.evidence.agreement:
        figures["course"] = _course(inspection, agreement)
    if (residual := inspection.residual) is not None:
        figures["residual"] = _residual(inspection.findings, residual)
    return {name: _encoded(figure) for name, figure in figures.items()}


def _pattern(findings: Findings) -> Figure:
    figure, (axes,) = _new(2.6)
    axes.plot(findings.positions_mm, findings.pattern, color=_INK, linewidth=1)
    call, unseen = (_CALL, 0.45), (_UNSEEN, 0.35)
    for number, (left, right) in enumerate(findings.defects[["left_mm", "right_mm"]].values, 1):
        axes.axvspan(left, right, facecolor=call)
        place = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom"}
        axes.text((left + right) / 2, 1, str(number), fontsize=8, **place)
    if not findings.reason:
        for left, right in findings.not_inspected[["left_mm", "right_mm"]].values:
            axes.axvspan(left, right, facecolor=unseen)
        keys = [
            Patch(label="defect", facecolor=call),
            Patch(label="not inspected", facecolor=unseen),
        ]
        figure.legend(handles=keys, loc="outside lower right", ncols=2, frameon=False)
    axes.set(xlim=findings.span_mm, xlabel="Position (mm)", ylabel="Pattern")
    return figure


def _map(inspection: Inspection, values: np.ndarray) -> Figure:
    figure, (axes,) = _new(2.6)
    edges, setup, findings = (
        inspection.evidence.band_edges_mm,
        inspection.setup,
        inspection.findings,
    )
    edges = np.linspace(*findings.along_mm, len(values) + 1)
    across = np.linspace(*findings.span_mm, values.shape[1] + 1)
    mesh = axes.pcolormesh(across, edges, values, cmap="cividis", vmin=0, vmax=1)
    axes.set_facecolor(_UNSEEN)
    for mask in setup.masks:
        (left, right), (top, bottom) = (
            np.multiply(span, setup.pixel_mm) if (span := mask.span(axis)) else whole
            for axis, whole in (
                (setup.across, findings.span_mm),
                (setup.along, edges[[0, -1]]),
            )
        )
        outline: dict[str, Any] = {"fill": False, "edgecolor": "#d55e00", "linewidth": 1}
        axes.add_patch(Rectangle((left, top), right - left, bottom - top, **outline))
    axes.set(xlim=findings.span_mm, ylim=edges[[-1, 0]])
    axes.set(xlabel="Position (mm)", ylabel="Along the stripes (mm)")
    figure.colorbar(mesh, label="Pattern", pad=0.015)
    return figure


def _thermograms(inspection: Inspection) -> Figure:
    evidence, findings = inspection.evidence, inspection.findings
    label = f"Rise ({_unit(inspection)})"
    has_rows = len(evidence.picture) > 1
    figure, panels = _new(4.6 if has_rows else 2.8, rows=1 + has_rows, sharex=True)
    shots = (len(evidence.thermograms) + 0.5, 0.5)
    _image(panels[0], evidence.thermograms, (*findings.span_mm, *shots), label)
    _number_shots(panels[0])
    if has_rows:
        top = inspection.setup.origin(inspection.setup.along)
        rows_mm = np.array([top + len(evidence.picture), top]) * inspection.setup.pixel_mm
        _image(panels[1], evidence.picture, (*findings.span_mm, *rows_mm), label)
        panels[1].set(ylabel="Along the stripes (mm)")
    panels[-1].set(xlabel="Position (mm)")
    return figure


def _course(inspection: Inspection, agreement: Agreement) -> Figure:
    figure, (left, right) = _new(2.9, columns=2)
    frames, modes = agreement.residual_rms.shape
    step_s = 1 / (inspection.setup.frame_rate_hz or 1)
    times_s = step_s * np.arange(frames) - agreement.used.pulse_start_s
    left.axvspan(0, inspection.setup.pulse_s, facecolor=_UNSEEN, alpha=0.35, label="pulse")
    left.plot(times_s, agreement.measured, ".", color=_INK, markersize=3, label="measured")
    left.plot(times_s, agreement.modelled, color=_CALL, linewidth=1.2, label="model")
    left.set(xlabel="Time from the pulse (s)", ylabel=f"Mean rise ({_unit(inspection)})")
    left.legend(frameon=False)
    highest = (modes - 0.5) / (2 * np.ptp(inspection.findings.span_mm))
    extent = (times_s[0] - step_s / 2, times_s[-1] + step_s / 2, highest, 0)
    limits = {"vmin": 0, "vmax": max(3, agreement.residual_rms.max())}
    _image(right, agreement.residual_rms.T, extent, "Residual / noise", cmap="cividis", **limits)
    right.set(xlabel="Time from the pulse (s)", ylabel="Spatial frequency (1/mm)")
    return figure


def _residual(findings: Findings, residual: np.ndarray) -> Figure:
    figure, (axes,) = _new(2.6)
    extent = (*findings.span_mm, len(residual) + 0.5, 0.5)
    limit = max(4, np.abs(residual).max())
    _image(axes, residual, extent, "Residual / noise", cmap="RdBu_r", vmin=-limit, vmax=limit)
    axes.set(xlabel="Position (mm)")
    _number_shots(axes)
    return figure


def _number_shots(axes: Any) -> None:
    axes.set(ylabel="Shot")
    axes.locator_params(axis="y", integer=True, min_n_ticks=1)


def _unit(inspection: Inspection) -> str:
    return inspection.shots.unit or "as stored"


def _new(height_in: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(_WIDTH_IN, height_in), dpi=_DPI, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def _image(axes: Any, values: np.ndarray, extent: Any, label: str, **style: Any) -> None:
    """Show values; by default as temperatures, on a scale that a few faulty pixels do not set."""
    if not style:
        finite = values[np.isfinite(values)]
        low, high = np.quantile(finite, [0.005, 0.998]) if finite.size else (0, 1)
        style = {"cmap": "inferno", "vmin": low, "vmax": high}
    image = axes.imshow(values, extent=extent, aspect="auto", interpolation="nearest", **style)
    axes.figure.colorbar(image, pad=0.015).set_label(label, parse_math=False)


def _encoded(figure: Figure) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    return base64.b64encode(png.getvalue()).decode()
