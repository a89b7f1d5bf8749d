"""The model that ships in the package, and how ``snakemake models`` makes it."""

from pathlib import Path

from proxfold.photothermal.covnet.recipe import PlatePhase, PlateRecipe

SHIPPED_MODEL = Path(__file__).with_name("plates.npz")
SHIPPED_RECIPE = PlateRecipe(
    phases=(
        PlatePhase(steps=2500, batch=12, learning_rate=0.006, width=12),
        PlatePhase(steps=10_000, batch=12, learning_rate=0.004, width=12),
        PlatePhase(steps=10_000, batch=12, learning_rate=0.0025, width=17, gaps=(0.14, 0.26)),
    ),
    seed=0,
)
