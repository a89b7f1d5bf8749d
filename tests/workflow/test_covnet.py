import pandas as pd


def test_resolution_has_a_row_for_each_method_frames_and_gap(beyond_lbista):
    table = pd.read_csv(beyond_lbista / "tables" / "resolution.csv")
    shares = ["resolved_share", "false_split_share", "false_calls_per_plate"]
    assert list(table.columns[:6]) == ["method", "frames", "gap_mm", *shares]
    assert table["method"].tolist() == ["bista", "nonneg_fista", "covnet", "known_light"]
    assert table["threshold"][:2].isin([0.3, 1]).all()
    assert table["resolved_share"][2:].tolist() == [1, 1]


def test_decay_varies_the_noise_and_the_diffusivity_in_turn(beyond_lbista):
    table = pd.read_csv(beyond_lbista / "tables" / "decay.csv")
    varied = table[["case", "snr_db", "diffusivity_factor"]].to_numpy().tolist()
    assert varied == [["noise", 30, 1], ["diffusivity", 40, 1.1]]
    for name in ("resolution", "decay"):
        assert (beyond_lbista / "figures" / f"{name}.png").stat().st_size > 10_000


def test_under_even_light_signal_and_pattern_have_one_error(beyond_lbista):
    table = pd.read_csv(beyond_lbista / "tables" / "nmse_covnet.csv").query("method == 'covnet'")
    assert table["target"].tolist() == ["signal", "pattern"]
    assert table["nmse_db"].nunique() == 1
