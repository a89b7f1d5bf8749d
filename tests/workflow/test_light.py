import pandas as pd


def test_the_studies_with_known_light_find_what_is_plain_to_see(beyond_lbista):
    gaps, absorption, squares, sound = (
        pd.read_csv(beyond_lbista / "tables" / f"light_{name}.csv")
        for name in ("gaps", "absorption", "squares", "sound")
    )
    assert gaps[["resolved_share", "false_split_share"]].to_numpy().tolist() == [[1, 0]]
    assert absorption["median_error"].item() < 0.1
    assert squares["feature"].tolist() == ["disc called", "gap resolved"]
    assert squares["share"].tolist() == [1, 1]
    assert sound[["plates", "wrong_call_share"]].to_numpy().tolist() == [[2, 0], [1, 0]]
    assert (beyond_lbista / "figures" / "light_map.png").stat().st_size > 10_000
