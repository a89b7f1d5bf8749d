"""LBISTA and its relatives for thermograms."""

from proxfold.photothermal.lbista.model import Lbista

__all__ = ["Lbista"]
