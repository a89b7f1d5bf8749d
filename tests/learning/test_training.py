import numpy as np
import pytest

from proxfold.base.errors import DivergenceError, InputError
from proxfold.core.backend import keras
from proxfold.gaussian.lbista import Lbista
from proxfold.gaussian.recipe import Recipe
from proxfold.learning import training
from proxfold.learning.model_file import ModelFile
from proxfold.learning.optimisers import RestartableAdam
from proxfold.learning.stages import Course

PROBLEM = {"blocks": 6, "block_size": 2, "measurements": 8, "pnz": 0.3, "snr_db": 20, "seed": 0}
JOINT = {"kind": "joint", "steps": 120, "batch": 4, "learning_rate": 0.01}
LAYERWISE = JOINT | {"kind": "layerwise", "steps": 6, "refinements": [0.5, 0.1], "patience": 2}


def network(schedule, tied=True, layers=2):
    architecture = {"tied": tied, "layers": layers}
    return Lbista(
        Recipe(
            problem=PROBLEM,
            architecture=architecture,
            matrices="paper",
            threshold=0.1,
            schedule=schedule,
        )
    )


def stages(tied):
    """Return each stage's name, learning rate and trained variables, under the paper's symbols."""
    lbista = network(LAYERWISE, tied)
    net = lbista.network
    course = Course(net, lbista.recipe.schedule)
    symbols = {shrinkage.threshold: f"λ{i}" for i, shrinkage in enumerate(net.shrinkages)}
    for i, descent in enumerate(net.descents):
        symbols |= {descent.b: f"B{i}", descent.s: f"S{i}"}
    names = {id(variable): symbols[parameter] for parameter, variable in course.variables.items()}
    found = []
    for stage in course.stages():
        weights, optimizer = stage.model.trainable_weights, stage.model.optimizer
        before = [weight.numpy() for weight in weights]
        optimizer.apply([np.ones_like(value) for value in before], weights)
        moved = [w for w, old in zip(weights, before, strict=True) if (w.numpy() != old).any()]
        trained = " ".join(sorted(names[id(weight)] for weight in moved))
        found.append((stage.name, round(float(optimizer.learning_rate), 6), trained))
    return found


def test_tied_stages_are_algorithm_4():
    assert stages(tied=True) == [
        ("layer 0, refinement 0.5", 0.005, "B0"),
        ("layer 0, refinement 0.1", 0.001, "B0"),
        ("layer 1", 0.01, "λ0"),
        ("layer 1, refinement 0.5", 0.005, "B0 λ0"),
        ("layer 1, refinement 0.1", 0.001, "B0 λ0"),
        ("layer 2", 0.01, "λ1"),
        ("layer 2, refinement 0.5", 0.005, "B0 S0 λ0 λ1"),
        ("layer 2, refinement 0.1", 0.001, "B0 S0 λ0 λ1"),
    ]


def test_untied_stages_are_algorithm_4():
    assert stages(tied=False)[3:5] == [
        ("layer 2", 0.01, "B1 S1 λ1"),
        ("layer 2, refinement 0.5", 0.005, "B0 B1 S1 λ0 λ1"),
    ]


def test_each_refinement_gets_a_fresh_adam():
    lbista = network(LAYERWISE)
    for _, stage in zip(
        range(2), Course(lbista.network, lbista.recipe.schedule).stages(), strict=False
    ):
        (weight,) = stage.model.trainable_weights
        before = weight.numpy()
        stage.model.train_on_batch(*lbista.batch("training", 0))
        # Only Adam's very first step moves every weight by just the learning rate.
        rate = float(stage.model.optimizer.learning_rate)
        assert np.median(np.abs(weight.numpy() - before)) == pytest.approx(rate, rel=1e-3)


def test_a_stage_ends_when_the_validation_loss_stops_falling():
    model = keras.Sequential(
        [keras.Input((1,)), keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")]
    )
    model.compile(keras.optimizers.SGD(0.01), "mse")
    ones, steps = np.ones((1, 1), np.float32), []

    def batches(step):
        steps.append(step)
        return ones, ones

    # The weight passes 0.5, the best for validation, at step 34.
    stage = training.Stage(
        "only", model, 1000, 10, lambda: abs(model.get_weights()[0].item() - 0.5)
    )
    history = training.train(model, [stage], batches)
    assert [record["step"] for record in history] == [10, 20, 30, 40]
    assert steps[:40] == list(range(40))
    assert model.get_weights()[0].item() == pytest.approx(1 - 0.98**30)

    # From there every round is worse, so a second stage changes nothing.
    training.train(model, [stage], batches)
    assert model.get_weights()[0].item() == pytest.approx(1 - 0.98**30)


def test_restartable_adam_is_adam():
    starts = np.float32([[1, -2], [3, 4]]), np.float32(0.5)
    ours, theirs = ([keras.Variable(start) for start in starts] for _ in range(2))
    adam = RestartableAdam(ours)
    adam.restart(0.1, ours)
    for optimizer, weights in ((adam, ours), (keras.optimizers.Adam(0.1), theirs)):
        for _ in range(20):
            optimizer.apply([keras.ops.sin(weight) for weight in weights], weights)
    for weight, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(weight.numpy(), expected.numpy(), atol=1e-4)


@pytest.mark.parametrize("schedule", [JOINT, LAYERWISE])
def test_interrupted_training_resumes_to_the_same_weights(schedule, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_INTERVAL_S", 0)
    straight, broken, resumed = (network(schedule, layers=1) for _ in range(3))
    history = straight.train()
    save, saves = training.CHECKPOINT.save, []

    def save_then_stop(_, *arguments):
        saves.append(save(*arguments))
        if len(saves) == len(history) - 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(type(training.CHECKPOINT), "save", save_then_stop)
        with pytest.raises(KeyboardInterrupt):
            broken.train(tmp_path / "checkpoint.npz")
    drawn, batch = [], resumed.batch
    resumed.batch = lambda name, step: drawn.append((name, step)) or batch(name, step)
    assert resumed.train(tmp_path / "checkpoint.npz") == history
    assert min(step for name, step in drawn if name == "training") == history[-2]["step"]
    for ours, expected in zip(resumed.weights, straight.weights, strict=True):
        np.testing.assert_array_equal(ours, expected)


def test_divergence_is_a_clear_error():
    with pytest.raises(DivergenceError, match="lower learning_rate"):
        network(JOINT | {"learning_rate": 1e30}).train()


def test_a_model_of_another_kind_or_shape_is_refused(tmp_path):
    network(JOINT).save(tmp_path / "model.npz")
    file = ModelFile.load(tmp_path / "model.npz")
    with pytest.raises(InputError, match="holds a lbista_gaussian model, not covnet"):
        ModelFile.load(tmp_path / "model.npz", "covnet")
    with pytest.raises(InputError, match="weights and settings differ"):
        Lbista.load(ModelFile(file.kind, file.settings, file.weights[1:]))


def test_every_round_is_validated():
    history = network(JOINT).train()
    assert [record["step"] for record in history] == [50, 100, 120]
    assert history[-1]["validation_loss"] < history[0]["validation_loss"]


def test_a_batchs_error_reaches_the_caller_as_it_is():
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse")

    def batches(step):
        if step == 5:
            raise InputError("holds NaN")
        return np.ones((1, 1)), np.ones((1, 1))

    with pytest.raises(InputError, match="holds NaN"):
        training.train(model, [training.Stage("only", model, 10)], batches)


def test_each_batch_is_drawn_once_however_many_stages_there_are():
    drawn, model = [], network(LAYERWISE, layers=1)
    batch = model.batch
    model.batch = lambda name, step: drawn.append((name, step)) or batch(name, step)
    history = model.train()
    assert len({record["stage"] for record in history}) > 2
    steps = [step for name, step in drawn if name == "training"]
    assert steps == list(range(history[-1]["step"] + 1))
