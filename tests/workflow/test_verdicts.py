import pandas as pd


def test_the_table_has_a_row_for_each_kind_of_plate_and_one_for_all_breaches(beyond_lbista):
    table = pd.read_csv(beyond_lbista / "tables" / "verdicts.csv")
    assert table["kind"].tolist() == ["ordinary", "one_flash", "all_breaches"]
    assert table["flaws"].tolist() == [0, 1, 1]
    assert table["inspected_share"][0] > 0.9
