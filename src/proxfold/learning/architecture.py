"""Which unfolded network to build."""

from typing import Literal

from pydantic import Field

from proxfold.base.settings import Settings

MAX_LAYERS = 1000


class Architecture(Settings):
    """An unfolded block-shrinkage network.

    Attributes:
        kind: ``lbista`` is the paper's. ``lbfista`` extrapolates with FISTA's fixed momentum.
            ``elastic_net`` divides each layer's result by a learned 1 + λ₂. ``fast_elastic_net``
            does both, and clips its first layer at zero.
        tied: All layers share S and B (Algorithm 2), or each has its own (Algorithm 3).
        layers: K.
    """

    kind: Literal["lbista", "lbfista", "elastic_net", "fast_elastic_net"] = "lbista"
    tied: bool
    layers: int = Field(ge=1, le=MAX_LAYERS)

    @property
    def method(self) -> str:
        """The name in tables, such as ``lbista_tied``."""
        return f"{self.kind}_{'tied' if self.tied else 'untied'}"

    @property
    def accelerated(self) -> bool:
        """Whether layers extrapolate."""
        return self.kind in ("lbfista", "fast_elastic_net")

    @property
    def has_ridge(self) -> bool:
        """Whether layers learn a λ₂."""
        return self.kind in ("elastic_net", "fast_elastic_net")

    @property
    def clips(self) -> bool:
        """Whether the first layer is clipped at zero, so that shots cannot be rotated."""
        return self.kind == "fast_elastic_net"
