"""Our networks beside those that the LBISTA authors released."""

import pandas as pd

# Not results of this project: the NMSE in dB of the weights in BAMresearch/Photothermal_SR_Net
# (commit c369d01) on the test patterns of the uniform problem, by method and depth.
RELEASED_DB = {
    ("lbista_tied", 6): -8.72,
    ("lbista_untied", 6): -10.34,
    ("lbfista_tied", 6): -8.81,
    ("lbfista_untied", 6): -10.55,
    ("elastic_net_tied", 6): -8.89,
    ("elastic_net_untied", 6): -11.45,
    ("fast_elastic_net_untied", 20): -14.11,
}


def against_authors(nmse: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of ``nmse.csv`` that have a released counterpart, with its NMSE."""
    ours = nmse[(nmse["problem"] == "uniform") & (nmse["target"] == "signal")]
    theirs = pd.Series(RELEASED_DB, name="authors_released_nmse_db")
    table = ours.join(theirs, on=["method", "layers"], how="inner")
    return table[["method", "layers", "nmse_db", "ci_low_db", "ci_high_db", theirs.name]]
