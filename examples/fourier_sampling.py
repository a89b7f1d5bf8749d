"""A complex spectrum from a third of its samples, with A as two functions. Simulated data."""

import matplotlib.pyplot as plt
import numpy as np

import proxfold

rng = np.random.default_rng(0)
kept = np.sort(rng.choice(256, 85, replace=False))


def forward(spectrum: np.ndarray) -> np.ndarray:
    """Return the samples that are kept."""
    return np.fft.ifft(spectrum, norm="ortho")[..., kept]


def adjoint(samples: np.ndarray) -> np.ndarray:
    """Return the spectrum of the samples, with zeros for the missing ones."""
    filled = np.zeros(256, complex)
    filled[kept] = samples
    return np.fft.fft(filled, norm="ortho")


x = (rng.normal(size=(1100, 256, 2)) @ [1, 1j]) * (rng.random((1100, 256)) < 0.06)
y = forward(x) + 0.01 * rng.normal(size=(1100, 85, 2)) @ [1, 1j]
network = proxfold.unfold((forward, adjoint), layers=8).fit(y[100:], x[100:])

y, x = y[:100], x[:100]
estimates = {
    "Lasso": proxfold.solve((forward, adjoint), y, proxfold.L1(0.006), shape=256),
    "Network": network.predict(y),
}
nmse = {
    name: 20 * np.log10(np.linalg.norm(e - x) / np.linalg.norm(x)) for name, e in estimates.items()
}

figure, (top, bottom) = plt.subplots(2, sharex=True, figsize=(7, 4), layout="constrained")
top.plot(np.abs(adjoint(y[0])) * 256 / 85, "0.6", label="Zero-filled")
top.stem(np.flatnonzero(x[0]), np.abs(x[0][x[0] != 0]), "k", basefmt="none", label="Lines")
for name, estimate in estimates.items():
    bottom.plot(np.abs(estimate[0] - x[0]), label=f"{name}: NMSE {nmse[name]:.1f} dB")
top.set(ylabel="Magnitude")
bottom.set(xlabel="Frequency bin", ylabel="Error")
top.legend()
bottom.legend()
figure.savefig("fourier_sampling.png")
