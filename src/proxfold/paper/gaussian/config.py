"""The ``gaussian`` section of the configuration."""

from pydantic import Field, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.learning.schedule import Joint, Layerwise


class GaussianConfig(Settings):
    """Case 1. ``docs/configuration.md`` explains each key."""

    blocks: PositiveInt
    block_size: PositiveInt
    measurements: PositiveInt
    pnz: float = Field(ge=1e-3, le=1)
    snr_db: float
    compared_block_sizes: tuple[PositiveInt, ...] = Field(min_length=1)
    layers: PositiveInt
    threshold: PositiveFloat
    bista_steps: PositiveInt
    test_sets: int = Field(ge=2)
    validation_sets: PositiveInt
    shown_batch: int = Field(ge=5)
    message_passing_steps: PositiveInt | None = None
    fast: Joint | None
    algorithm4: Layerwise
