"""Table I, read off the recipes that were run."""

from collections.abc import Mapping

import pandas as pd

from proxfold.learning.schedule import Layerwise
from proxfold.photothermal.recipe import Recipe


def table_one(recipes: Mapping[str, Recipe]) -> pd.DataFrame:
    """Return one row for each parameter and one column for each recipe."""
    columns = {heading: _parameters(recipe) for heading, recipe in recipes.items()}
    return pd.DataFrame(columns).map(_text).rename_axis("parameter").reset_index()


def _parameters(recipe: Recipe) -> dict[str, object]:
    scene, filters, schedule = recipe.problem.scene, recipe.filters, recipe.schedule
    layerwise = schedule if isinstance(schedule, Layerwise) else None
    return {
        "SNR (dB)": scene.snr_db,
        "defect width (mm)": scene.defect_width_mm,
        "defect sparsity (PNZ)": scene.defect_pnz,
        "absorption coefficient": scene.absorption,
        "laser line width (mm)": scene.line_width_mm,
        "illumination sparsity (PNZ)": scene.line_pnz,
        "pixels N_r": recipe.problem.columns,
        "measurements N_meas": scene.shots,
        "schedule": "Algorithm 4" if layerwise else "all layers together",
        "refinements f_m": layerwise and layerwise.refinements,
        "training rate t_r": schedule.learning_rate,
        "start of B": "Wiener filter" if filters.wiener else "gradient step",
        "initial lambda": "from the problem" if filters.wiener else filters.threshold,
        "step size gamma": None if filters.wiener else filters.step / 2,
        "layers K": recipe.architecture.layers,
        "batch N_B": schedule.batch,
        "Maxiter": schedule.steps,
        "patience": layerwise and layerwise.patience,
        "modes of S": f"{filters.bands:g} times the band" if filters.bands else "all",
        "limit on the gains of S": filters.gain_limit,
        "directions of shots": recipe.directions or "all",
        "pixels in a training cell": recipe.pixels_per_cell,
    }


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(map(_text, value))}}}"
    return "none" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
