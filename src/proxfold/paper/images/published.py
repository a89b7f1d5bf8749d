"""Figures that others published, at the rates 0.1, 0.3 and 0.5. None is a result of ours."""

import pandas as pd

RATES = (0.1, 0.3, 0.5)
CLASSICS = ("barbara", "goldhill", "peppers")

# The poster's table: PSNR in dB, then SSIM.
_POSTER = {
    ("barbara", "sara"): ((16.15, 24.90, 29.70), (0.38, 0.79, 0.91)),
    ("barbara", "bcs_spl_dwt"): ((21.87, 24.31, 27.06), (0.40, 0.61, 0.75)),
    ("barbara", "bcs_spl_ddwt"): ((22.11, 24.74, 27.84), (0.40, 0.62, 0.76)),
    ("barbara", "ms_bcs_spl_dwt"): ((22.17, 24.86, 27.99), (0.41, 0.63, 0.77)),
    ("barbara", "lefista"): ((22.77, 25.73, 29.29), (0.61, 0.79, 0.90)),
    ("goldhill", "sara"): ((18.56, 29.76, 33.19), (0.45, 0.81, 0.90)),
    ("goldhill", "bcs_spl_dwt"): ((24.57, 30.40, 33.06), (0.42, 0.68, 0.80)),
    ("goldhill", "bcs_spl_ddwt"): ((25.18, 30.45, 33.11), (0.42, 0.68, 0.80)),
    ("goldhill", "ms_bcs_spl_dwt"): ((26.74, 30.57, 33.19), (0.44, 0.68, 0.80)),
    ("goldhill", "lefista"): ((26.77, 30.93, 34.17), (0.66, 0.83, 0.91)),
    ("peppers", "sara"): ((18.71, 32.81, 35.35), (0.44, 0.84, 0.90)),
    ("peppers", "bcs_spl_dwt"): ((27.73, 33.38, 35.92), (0.45, 0.65, 0.76)),
    ("peppers", "bcs_spl_ddwt"): ((28.09, 33.52, 36.26), (0.45, 0.65, 0.77)),
    ("peppers", "ms_bcs_spl_dwt"): ((28.22, 33.63, 36.33), (0.45, 0.65, 0.77)),
    ("peppers", "lefista"): ((28.45, 33.72, 36.34), (0.77, 0.87, 0.91)),
}

# Mean PSNR on Set11 with a fixed Gaussian matrix on 33 × 33 blocks, and where it is tabulated.
_SET11 = {
    "ista_net_plus": ((26.57, 33.74, 38.05), "github.com/jianzhangcs/COAST"),
    "coast": ((28.69, 35.04, 38.94), "github.com/jianzhangcs/COAST"),
    "dpc_dun": ((29.40, 35.88, 39.84), "github.com/songjiechong/DPC-DUN"),
}


def poster_table() -> pd.DataFrame:
    """Return the poster's table, with a row for each image, method and rate."""
    rows = [(*key, *cell) for key, row in _POSTER.items() for cell in zip(RATES, *row, strict=True)]
    columns = ["image", "method", "rate", "published_psnr_db", "published_ssim"]
    return pd.DataFrame(rows, columns=columns)


def set11_table() -> pd.DataFrame:
    """Return the results of trained networks on Set11."""
    rows = [
        (rate, method, psnr, f"published: {source}")
        for method, (row, source) in _SET11.items()
        for rate, psnr in zip(RATES, row, strict=True)
    ]
    return pd.DataFrame(rows, columns=["rate", "method", "psnr_db", "source"])
