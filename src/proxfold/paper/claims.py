"""Rows of ``claims.csv``: what a paper says, what we measure, and whether the two agree."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

_VERDICTS = {True: "reproduced", False: "not reproduced", None: "not testable"}


class Claim(NamedTuple):
    """One checkable statement.

    Attributes:
        source: The paper and the place in it, such as ``LBISTA Fig. 3``.
        claim: The statement, with the criterion by which it is judged.
        published: The paper's figure.
        measured: Ours, or why there is none.
        holds: Computed from the results; None if they cannot tell.
    """

    source: str
    claim: str
    published: str
    measured: str
    holds: bool | None


def claims_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """Return the rows of the table ``claims``."""
    rows = [(*c[:-1], _VERDICTS[None if c.holds is None else bool(c.holds)]) for c in claims]
    return pd.DataFrame(rows, columns=[*Claim._fields[:-1], "verdict"])
