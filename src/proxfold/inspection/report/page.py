"""Renders ``report.html``, one file that needs no network."""

import os
from importlib import metadata

import jinja2
import numpy as np
import yaml

from proxfold.inspection.checks.agreement import MISFIT_LIMIT
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report import TEMPLATE
from proxfold.inspection.report.figures import draw_figures

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATE.parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(inspection: Inspection) -> str:
    """Return the page."""
    setup, shots, agreement = inspection.setup, inspection.shots, inspection.evidence.agreement
    # A customer has no use for the folders of the machine that made the report.
    home = os.path.commonpath([file.absolute().parent for file in shots.listing.files])
    recorded = set(shots.listing.files)
    files = {
        os.path.relpath(file, home) if file in recorded else file.name: digest
        for file, digest in inspection.hashes.items()
    }
    keys = setup.model_dump(mode="json", exclude_defaults=True)
    return _TEMPLATES.get_template(TEMPLATE.name).render(
        setup=setup,
        shots=shots,
        evidence=inspection.evidence,
        agreement=agreement,
        findings=inspection.findings,
        figures=draw_figures(inspection),
        notes=[*shots.remarks(setup.frame_rate_hz), *inspection.evidence.notes],
        drifts=np.quantile(agreement.drifts, [0, 0.5, 1]) if agreement else None,
        misfit_limit=MISFIT_LIMIT,
        setup_text=yaml.safe_dump(
            keys, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
        files=files,
        version=metadata.version("proxfold"),
    )
