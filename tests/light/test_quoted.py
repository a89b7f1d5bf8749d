"""The page on known light quotes the committed tables of the preset ``full``."""

from tests.test_quoted import ROOT, figures, row, shares, table


def quotes():
    gaps, levels, squares = (table(f"light_{name}") for name in ("gaps", "absorption", "squares"))
    for frames, name in (("peak", "Peak frame"), ("all", "All frames")):
        own = gaps[gaps["frames"] == frames]
        yield row(name, *shares(own))
        called = own.assign(
            resolved_share=own["called_apart_share"], false_split_share=own["called_split_share"]
        )
        yield row(f"{name}, called apart", *shares(called))
    for column in ("median_error", "error_90", "largest_error", "contrast_coverage"):
        yield row(*(f"{100 * value:.1f}" for value in levels[column]))
    for feature in ("disc called", "gap resolved"):
        own = squares[(squares["feature"] == feature) & (squares["absorption"] == 0.95)]
        yield row(*(f"{each.size_mm:g} mm: {each.share:.0%}" for each in own.itertuples()))
    scan, patterns = table("light_sound").itertuples()
    yield f"Of {scan.plates} sound plates"
    yield f"{scan.wrong_call_share * scan.plates:g} had a call; of {patterns.plates} sound squares"
    yield f"sound squares, {patterns.wrong_call_share * patterns.plates:g}."
    line, area = gaps.iloc[-1], squares.iloc[0]
    yield f"NMSE of {figures(area['nmse_db'], digits=1)} dB"
    yield f"{line['coverage']:.1%} of the lit pixels along a line and {area['coverage']:.1%}"
    yield f"{line['defect_coverage']:.1%} and {area['defect_coverage']:.1%} of those in defects"


def test_the_page_quotes_the_tables():
    text = (ROOT / "docs" / "light.md").read_text(encoding="utf-8")
    assert not [quote for quote in quotes() if quote not in text]
