"""Renders ``report.html``, one file that needs no network."""

import functools
import hashlib
import json
from collections.abc import Mapping
from datetime import datetime
from importlib import resources
from typing import Any

import jinja2
import numpy as np
import yaml

from proxfold.inspection.checks.agreement import MISFIT_LIMIT
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report import TEMPLATE
from proxfold.inspection.report.close_ups import MOST_CLOSE_UPS
from proxfold.inspection.report.fits import heading
from proxfold.inspection.report.orientation import Orientation
from proxfold.inspection.report.packing import packed, zipped
from proxfold.inspection.report.plots import figures_of
from proxfold.inspection.report.traces import COLOURS
from proxfold.inspection.report.uninspected import outside_region, patches
from proxfold.inspection.surface import Reason

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["heading"] = heading
# A folder of single frames can have half a million files. results.json has each list in full.
_MOST_HASHES, _MOST_AREAS, _MOST_PLACES = 1000, 30, 40


def render_page(inspection: Inspection, results: Mapping[str, Any]) -> str:
    """Return the page, which takes its facts from what ``results_of`` has returned."""
    agreement, figures = inspection.evidence.agreement, figures_of(inspection)
    hashes = [f"{digest}  {name}\n" for name, digest in results["sha256"].items()]
    return _TEMPLATES.get_template("page.html").render(
        results=results,
        setup=inspection.setup,
        shots=inspection.shots,
        evidence=inspection.evidence,
        made=datetime.fromisoformat(results["made"]),
        orientation=Orientation.of(inspection.setup),
        patches=patches(inspection),
        margin=Reason.MARGIN,
        left_out=outside_region(inspection),
        drifts=np.quantile(agreement.drifts, [0, 0.5, 1]) if agreement else None,
        misfit_limit=MISFIT_LIMIT,
        setup_text=yaml.safe_dump(
            results["setup"], sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
        hashes=hashes[:_MOST_HASHES],
        fingerprint=hashlib.sha256("".join(hashes).encode(errors="replace")).hexdigest(),
        most_rows=MOST_CLOSE_UPS,
        most_areas=_MOST_AREAS,
        most_places=_MOST_PLACES,
        colours=COLOURS,
        plots=figures["linked"] | figures["others"],
        figures=zipped(json.dumps(figures, default=_for_json, allow_nan=False)),
        plotly=_plotly(),
    )


@functools.cache
def _plotly() -> str:
    # As it is shipped, the library alone would fill the page's 5 MB.
    return zipped((resources.files("plotly") / "package_data/plotly.min.js").read_text("utf-8"))


def _for_json(value: np.ndarray | np.generic) -> Any:
    return packed(value) if isinstance(value, np.ndarray) else value.item()
