"""Recovery with a learned denoiser."""
