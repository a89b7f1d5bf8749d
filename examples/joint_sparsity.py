"""Eight measurements of the same few sources, too short to be solved one by one. Simulated data."""

import matplotlib.pyplot as plt
import numpy as np

import proxfold

A = np.random.default_rng(0).normal(size=(24, 80)) / np.sqrt(24)


def draw(rng: np.random.Generator, sets: int) -> tuple[np.ndarray, np.ndarray]:
    """Return data, (sets, 8, 24), and signals, (sets, 8, 80), with 9 active columns."""
    active = rng.permuted(np.tile(np.arange(80) < 9, (sets, 1, 1)), axis=-1)
    x = rng.normal(size=(sets, 8, 80)) * active
    return x @ A.T + 0.02 * rng.normal(size=(sets, 8, 24)), x


network = proxfold.unfold(A, layers=6, shots=8).fit(draw, steps=100)

y, x = draw(np.random.default_rng(1), 20)
estimates = {
    "Lasso, one by one": proxfold.solve(A, y, proxfold.L1(0.02)),
    "Group lasso": proxfold.solve(A, y, proxfold.Group(0.05)),
    "Network": network.predict(y),
}
nmse = {name: 10 * np.log10(np.sum((e - x) ** 2) / np.sum(x**2)) for name, e in estimates.items()}

panels = {"Truth": x} | {f"{name}: NMSE {nmse[name]:.1f} dB": e for name, e in estimates.items()}
figure, rows = plt.subplots(4, sharex=True, figsize=(7, 4.5), layout="constrained")
for axes, (title, signals) in zip(rows, panels.items(), strict=True):
    image = axes.imshow(signals[0], "RdBu_r", vmin=-1.5, vmax=1.5)
    axes.set(title=title, ylabel="Shot")
axes.set(xlabel="Position")
figure.colorbar(image, ax=rows, label="Amplitude", extend="both")
figure.savefig("joint_sparsity.png")
