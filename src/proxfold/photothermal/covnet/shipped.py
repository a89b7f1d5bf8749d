"""The model that ships in the package, and how ``snakemake models`` makes it."""

from pathlib import Path

from proxfold.photothermal.covnet.recipe import Phase, PlateRecipe

SHIPPED_MODEL = Path(__file__).with_name("plates.npz")
SHIPPED_RECIPE = PlateRecipe(
    phases=(Phase(steps=2500, batch=12, learning_rate=0.006, width=12),),
    seed=0,
)
