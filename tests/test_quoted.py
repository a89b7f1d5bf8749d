"""The results that the docs quote are those of the committed tables of the preset ``full``."""

from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
CLASSIC, RATES = ["barbara", "goldhill", "peppers"], (0.1, 0.3, 0.5)


def table(name, *index):
    rows = pd.read_csv(ROOT / "results" / "full" / "tables" / f"{name}.csv")
    return rows.set_index(list(index)).sort_index() if index else rows


def figures(*values, digits=2):
    return " / ".join(f"{value:.{digits}f}".replace("-", "−") for value in values)


def row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def nmse(problem, method, target):
    """Return the row of the method's last layer."""
    layers = table("nmse", "problem", "method", "target", "layers").loc[problem, method, target]
    return layers.reset_index().astype(object).iloc[-1]


def with_error(score):
    return f"{figures(score['nmse_db'])} ± {figures(score['ci_high_db'] - score['nmse_db'])}"


def cpu_s(rule, label):
    jobs = table("record", "rule").loc[[rule]]
    return f"{jobs[(jobs['run'] == 'full') & (jobs['job'] == label)]['cpu_s'].item():.0f}"


def shares(gaps):
    pairs = zip(gaps["resolved_share"], gaps["false_split_share"], strict=True)
    return [f"{100 * resolved:g} / {100 * split:g}" for resolved, split in pairs]


def lefista():
    images = table("images", "method", "rate", "image")

    def cells(scores, method, column):
        return [figures(*scores.loc[method, rate].loc[CLASSIC, column]) for rate in RATES]

    for method in images.index.unique("method"):
        yield row(f"`{method}`", *cells(images, method, "psnr_db"))
    as_published = table("poster", "method", "rate", "image")
    for method in as_published.index.unique("method"):
        yield row("*published*", *cells(as_published, method, "published_psnr_db"))
        if method != "lefista":
            yield row("with the authors' settings", *cells(as_published, method, "psnr_db"))

    means = images[images.index.isin(CLASSIC, "image")].groupby(["method", "rate"]).mean()
    ours, poster = ("ampnet", "ampnet_fast", "lefista"), means.loc["lefista", "published_psnr_db"]
    yield row(*(figures(*(means.loc[method, "psnr_db"] - poster)) for method in ours))
    yield row("Blocking (dB)", *(figures(*means.loc[method, "blocking_db"]) for method in ours))

    set11 = table("set11", "method", "rate")["psnr_db"]
    for method in set11.index.unique("method"):
        yield row(*map(figures, set11[method]))


def images():
    masks = table("image_masks", "scenes", "masks", "rate", "method")["psnr_db"]
    for _, case in masks.groupby(["scenes", "masks", "rate"]):
        scores = case.droplevel([0, 1, 2])
        shown = ["auto", "auto, told the noise", "ampnet", "tv", "linear_mmse"]
        yield row(*(figures(scores[m], digits=1) for m in shown if m in scores))
    real = table("real_cameras", "camera", "masks", "method")["psnr_db"]
    for _, case in real.groupby(["camera", "masks"]):
        scores = case.droplevel([0, 1])
        yield row(*(figures(*scores[m], digits=1) for m in ("auto", "tv", "linear_mmse")))


def lbista():
    authors = table("authors", "method")["authors_released_nmse_db"]
    for method, released in authors.items():
        ours = nmse("uniform", method, "signal")
        cost = cpu_s("train_lbista", f"uniform-{method}")
        yield row(ours["layers"], with_error(ours), cost, figures(released))
    for method in ("bista", "bista_tuned", "nonneg_fista", "lbista_tied", "lbista_untied"):
        scores = [nmse("structured", method, target) for target in ("signal", "pattern")]
        yield row(scores[0]["layers"], *map(with_error, scores))
    for method in ("bista", "bista_tuned", "fista", "alista", "lbista_tied", "lbista_untied"):
        ours = nmse("gaussian", method, "signal")
        yield row(ours["layers"], with_error(ours))

    to_the_letter = pd.read_csv(ROOT / "results/paper/tables/network_gaussian_lbista_tied.csv")
    yield f"Its NMSE is {with_error(to_the_letter.iloc[-1])} dB"


def claims():
    verdicts = table("claims")
    kinds = ["reproduced", "not reproduced", "inconclusive", "not testable"]
    for paper, rows in verdicts.groupby(verdicts["source"].str.split().str[0]):
        yield row(paper, *rows["verdict"].value_counts().reindex(kinds, fill_value=0))
    for margin in verdicts.query("verdict == 'not reproduced'")["margin_over_seeds"].dropna():
        yield margin.replace("-", "−")


def verdicts():
    for each in table("verdicts").itertuples():
        flaws = f"{each.flaws_placed} of {each.flaws}" if each.flaws else ""
        counts = each.plates, each.wrong, each.no_result, f"{each.defects_called} of {each.defects}"
        line = row(f"`{each.kind}`", *counts, flaws, f"{each.inspected_share:.1%}")
        yield " ".join(line.split())


def covnet_method():
    for problem, target in (("uniform", "signal"), ("structured", "pattern")):
        ours = nmse(problem, "covnet", target)
        yield row(ours["layers"], with_error(ours), cpu_s("train_covnet_case", problem))
    ours, limit = (nmse("gaussian", method, "signal") for method in ("covnet", "known_support"))
    yield f"{figures(limit['nmse_db'])} on these sets"
    yield row(
        ours["layers"], with_error(ours), cpu_s("train_covnet_gaussian", "train_covnet_gaussian")
    )
    rivals = table("resolution").query("method not in ('covnet', 'known_light')")
    for (method, frames), gaps in rivals.groupby(["method", "frames"]):
        yield row(f"`{method}`", frames, *shares(gaps), f"{gaps['false_calls_per_plate'].max():g}")


def covnet():
    for (case, frames), gaps in table("plates").groupby(["case", "frames"]):
        plate = gaps.iloc[0]
        sound = f"{plate['sound_called_share'] * plate['sound_plates']:.0f}"
        yield row(frames, *shares(gaps), f"{plate['false_calls_per_plate']:g}", sound)
        if case == "reference":
            lengths = f"{plate['edge_error_mm']:.3f} mm", f"{plate['edge_interval_mm']:.2f} mm"
            covered = plate[["edge_coverage", "width_coverage", "dark_inspected_share"]]
            yield row(frames, *lengths, *(f"{share:.1%}" for share in covered))


def readme():
    yield from benchmarks()

    def ours(*methods):
        return figures(*(nmse("uniform", m, "signal")["nmse_db"] for m in methods), digits=1)

    authors = table("authors", "method")["authors_released_nmse_db"]
    both = ["lbista_tied", "lbista_untied"]
    yield row(f"{ours(*both)} dB", f"{figures(*authors[both], digits=1)} dB")
    yield row(f"{ours('covnet')} dB", f"{figures(authors.min(), digits=1)} dB")
    images = table("images", "rate", "method", "image").loc[0.3]
    lefista = images.loc["lefista"].loc[CLASSIC, ["psnr_db", "published_psnr_db"]]
    yield row(*(f"{figures(*lefista[column], digits=1)} dB" for column in lefista))
    yield row(f"{figures(*images.loc['ampnet'].loc[CLASSIC, 'psnr_db'], digits=1)} dB")
    resolved = table("resolution", "method", "frames", "gap_mm")["resolved_share"]
    yield f"0.5 mm gaps on {resolved['covnet', 'all', 0.5]:.0%}"
    yield f"resolved on {resolved['known_light', 'all', 0.15]:.0%} of plates"
    broken = table("verdicts", "kind").loc["all_breaches"]
    yield f"on {broken['plates']:.0f} simulated plates"
    yield row(f"{broken['wrong']:.0f} wrong")
    gains = table("real_cameras").query("method == 'auto'")["gain_db"]
    yield f"{gains.min():.1f} to {gains.max():.1f} dB above the linear estimate"
    counts = table("claims")["verdict"].value_counts()
    yield f"{counts['reproduced']} are reproduced"
    yield f"{counts['inconclusive']} are inconclusive"


def benchmarks():
    yield f"{table('record')['cpu_s'].sum() / 60:.0f} CPU-minutes"


@pytest.mark.parametrize(
    ("page", "quotes"),
    [
        ("README.md", readme),
        ("docs/images.md", images),
        ("docs/covnet-method.md", covnet_method),
        *(
            (f"docs/{each.__name__}.md", each)
            for each in (lbista, lefista, covnet, benchmarks, claims, verdicts)
        ),
    ],
)
def test_a_page_quotes_the_tables(page, quotes):
    text = " ".join((ROOT / page).read_text(encoding="utf-8").split())
    missing = [quote for quote in quotes() if quote not in text]
    assert not missing, "\n".join(["The page should say:", *missing])
