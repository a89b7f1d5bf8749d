"""The ``photothermal`` section of the configuration."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings, merged
from proxfold.learning.architecture import Architecture
from proxfold.learning.schedule import Joint, Layerwise
from proxfold.photothermal.physics.band import MARGIN
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.problem import Scene
from proxfold.photothermal.recipe import Filters
from proxfold.photothermal.simulation.specimen import Specimen


class Network(Architecture):
    """A network to train and score.

    Attributes:
        layers: None takes the section's.
        effort: Multiplies the steps of the fast schedule.
    """

    layers: PositiveInt | None = None  # type: ignore[assignment]
    effort: PositiveFloat = 1.0


class FastPaths(Settings):
    """How much of a problem a network sees. ``Filters`` and ``Recipe`` explain the keys."""

    bands: PositiveFloat | None
    margin: float = Field(default=MARGIN, ge=MARGIN)
    directions: PositiveInt | None
    pixels_per_cell: PositiveInt = 1


class Case(FastPaths):
    """One of the two problems, and the networks that are trained on it.

    Attributes:
        pattern_seed: See ``SetsToDraw``.
        fast: The joint schedule. None trains by Algorithm 4.
    """

    scene: Scene
    pattern_seed: NonNegativeInt | None = None
    networks: tuple[Network, ...] = ()
    fast: Joint | None

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = ["lbista_tied", "lbista_untied", *(network.method for network in self.networks)]
        if len(set(names)) < len(names):
            raise ValueError("networks: each kind may stand once, and LBISTA is always trained")
        return self


class Bista(Settings):
    """The paper's settings: γ and λ of Table I, and the steps of Figures 5 and 8."""

    gamma: PositiveFloat
    threshold: PositiveFloat
    steps: PositiveInt
    specimen_steps: PositiveInt


class Algorithm4(Settings):
    """The lower half of Table I, with Maxiter for tied and for untied learning."""

    tied_steps: PositiveInt
    untied_steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    refinements: tuple[PositiveFloat, ...]
    patience: PositiveInt

    def schedule(self, tied: bool) -> Layerwise:
        """Return the schedule of either kind."""
        rest = self.model_dump(exclude={"tied_steps", "untied_steps"})
        return Layerwise(steps=self.tied_steps if tied else self.untied_steps, **rest)


class Shortening(Settings):
    """Factors by which a preset makes Algorithm 4 affordable. Ratios between panels stay."""

    steps: PositiveFloat = 1.0
    patience: PositiveFloat = 1.0
    batch: PositiveFloat = 1.0
    learning_rate: PositiveFloat = 1.0

    def applied(self, schedule: Layerwise) -> Layerwise:
        """Return the schedule that is really run."""
        counts = {"steps": self.steps, "patience": self.patience, "batch": self.batch}
        scaled = {key: max(round(getattr(schedule, key) * by), 1) for key, by in counts.items()}
        return schedule.changed(
            scaled | {"learning_rate": schedule.learning_rate * self.learning_rate}
        )


class Study(Settings):
    """What a panel of Figure 9 or 10 may override."""

    scene: Scene
    layers: PositiveInt
    schedule: Layerwise


class Studies(FastPaths):
    """The panels of Figures 9 and 10, each an override of ``Study``, and the effort they get.

    Attributes:
        tied_gain_limit: ``Filters.gain_limit`` of Figure 9's networks.
    """

    tied_gain_limit: PositiveFloat | None = None
    tied: tuple[dict[str, Any], ...] = Field(max_length=26)
    untied: tuple[dict[str, Any], ...] = Field(max_length=26)


class Baselines(Settings):
    """The effort behind the tuned baselines."""

    validation_sets: PositiveInt
    test_sets: int = Field(ge=2)
    specimen_steps: PositiveInt
    validation_specimens: PositiveInt


class PhotothermalConfig(Settings):
    """Case 2 and the specimen. ``docs/configuration.md`` explains each key."""

    plate: Plate
    specimen: Specimen
    thermograms: Path | None = None
    specimens: PositiveInt
    structured: Case
    uniform: Case
    layers: PositiveInt
    test_sets: int = Field(ge=2)
    bista: Bista
    baselines: Baselines
    algorithm4: Algorithm4
    shortening: Shortening
    fast_paths: bool
    studies: Studies

    @model_validator(mode="after")
    def _panels_are_valid(self) -> Self:
        for tied in (True, False):
            try:
                self.panels(tied)
            except InputError as error:
                raise ValueError(str(error)) from None
        return self

    @model_validator(mode="after")
    def _specimen_fits(self) -> Self:
        end, width = self.specimen.pairs_mm.max(), self.specimen.columns * self.plate.pixel_mm
        if end > width:
            raise ValueError(
                f"specimen: a stripe ends at {end:g} mm, past the plate's {width:g} mm"
            )
        return self

    def case(self, name: Literal["structured", "uniform"]) -> Case:
        """Return one of the two problems."""
        return self.structured if name == "structured" else self.uniform

    def filters(self, paths: FastPaths) -> Filters:
        """Return how S and B start: from a Wiener filter, or as the paper has it."""
        if self.fast_paths:
            return Filters(wiener=True, bands=paths.bands, margin=paths.margin)
        return Filters(step=2 * self.bista.gamma, threshold=self.bista.threshold, bands=paths.bands)

    def reference(self, tied: bool) -> Study:
        """Return Table I, which the panels depart from."""
        schedule = self.algorithm4.schedule(tied)
        return Study(scene=self.structured.scene, layers=self.layers, schedule=schedule)

    def panels(self, tied: bool) -> list[Study]:
        """Return each panel of Figure 9 (tied) or 10."""
        key, reference = "tied" if tied else "untied", self.reference(tied).model_dump()
        return [
            Study.parse(merged(reference, override), f"studies.{key}.{index}")
            for index, override in enumerate(getattr(self.studies, key))
        ]
