"""A set-up file to start from, with all that a recording itself can tell."""

import json

from proxfold.recordings.summary import Summary


def setup_template(summary: Summary) -> str:
    """Return the file's text. What only the user knows is left empty, and refused until filled."""
    video = "frame" in summary.axes
    axes = summary.axes if "shot" in summary.axes else ("shot", *summary.axes)
    rate = f" {summary.frame_rate_hz:.6g}" if summary.frame_rate_hz else ""
    lines = [
        "pixel_mm:  # width of a pixel on the plate",
        "thickness_mm:",
        "diffusivity_mm2_s:  # or, in its place, a line such as `material: mild steel`",
        "pulse_s:  # length of the laser pulse",
        "geometry:  # transmission (camera behind the plate) or reflection",
        f"axes: [{', '.join(axes)}]",
        *([f"variable: {json.dumps(summary.variable)}"] if summary.variable else []),
        *([f"decimal: {summary.decimal}"] if summary.decimal else []),
        f"frame_rate_hz:{rate}" if video else "time_s:  # from the start of the pulse",
        *(["# pulse_start_s: 0.1  # from the first frame; found from the data if omitted"] * video),
        "# contrast: 1.5  # a defect absorbs this many times more, or less, than sound metal",
        "# anisotropy: 1  # diffusivity along the plate over that through it",
        "# stripes: vertical  # or horizontal",
        f"# columns: [0, {summary.width}]  # region of interest",
        *([f"# rows: [0, {summary.height}]"] * ("row" in axes)),
        "# masks: [{columns: [40, 46]}]  # marker lines",
    ]
    return "\n".join(lines) + "\n"
