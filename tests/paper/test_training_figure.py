import pandas as pd

from proxfold.paper.training_figure import training_figure


def test_trainings_that_each_count_from_zero_are_drawn_one_after_another():
    history = pd.DataFrame({"stage": list("aabbc"), "step": [10, 20, 10, 30, 30], "loss": 1.0})
    (panel, *_) = training_figure(["three"], [history.assign(validation_loss=None)]).axes
    assert [list(line.get_xdata()) for line in panel.lines] == [[10, 20], [30, 50], [80]]
