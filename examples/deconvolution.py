"""Sparse deconvolution: reflectors under a seismic wavelet. The data are simulated."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import linalg

import proxfold

times = np.arange(-12, 13) / 1.5
A = linalg.convolution_matrix((1 - times**2) * np.exp(-(times**2) / 2), 128, "same")


def draw(rng: np.random.Generator, sets: int) -> tuple[np.ndarray, np.ndarray]:
    """Return traces and their reflectors."""
    x = rng.normal(size=(sets, 128)) * (rng.random((sets, 128)) < 0.05)
    return x @ A.T + 0.03 * rng.normal(size=(sets, 128)), x


network = proxfold.unfold(A, layers=10).fit(draw, steps=150)

y, x = draw(np.random.default_rng(1), 100)
estimates = {"Lasso": proxfold.solve(A, y, proxfold.L1(0.05)), "Network": network.predict(y)}
nmse = {name: 10 * np.log10(np.sum((e - x) ** 2) / np.sum(x**2)) for name, e in estimates.items()}

figure, (top, bottom) = plt.subplots(2, sharex=True, figsize=(7, 4), layout="constrained")
top.plot(y[0], "0.6", label="Data")
top.stem(np.flatnonzero(x[0]), x[0][x[0] != 0], "k", basefmt="none", label="Reflectors")
for name, estimate in estimates.items():
    bottom.plot(estimate[0] - x[0], label=f"{name}: NMSE {nmse[name]:.1f} dB")
top.set(ylabel="Amplitude")
bottom.set(xlabel="Sample", ylabel="Error")
top.legend()
bottom.legend()
figure.savefig("deconvolution.png")
