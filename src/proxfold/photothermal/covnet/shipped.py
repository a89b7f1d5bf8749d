"""The model that ships in the package, and how ``snakemake models`` makes it."""

from pathlib import Path

from proxfold.photothermal.covnet.recipe import PlatePhase, PlateRecipe, Shape

SHIPPED_MODEL = Path(__file__).with_name("plates.npz")

SHIPPED_RECIPE = PlateRecipe(
    shape=Shape(channels=48, overview=True, contrasts=True),
    phases=(
        PlatePhase(steps=11000, batch=12, learning_rate=0.005, width=12, varied_share=0.3),
        PlatePhase(
            steps=14000, batch=12, learning_rate=0.003, width=12, gaps=(0.09, 0.2), varied_share=0.6
        ),
        PlatePhase(
            steps=8000,
            batch=12,
            learning_rate=0.0014,
            width=17,
            gaps=(0.12, 0.26),
            varied_share=0.45,
        ),
    ),
    seed=1,
)
