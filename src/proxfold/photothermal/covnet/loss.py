"""What the network is trained on: the cross-entropy of its probabilities."""

from keras import ops

from proxfold.core.backend import Tensor

_LIGHT_WEIGHT = 0.15
_EARLY_WEIGHT = 0.2


def cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    """Return each example's loss. The earlier layers count a little, so that all learn at once."""
    losses = ops.mean(ops.softplus(logits) - logits * targets[:, None], axis=2)
    layers = losses[..., 0] + _LIGHT_WEIGHT * losses[..., 1]
    return layers[:, -1] + _EARLY_WEIGHT * ops.mean(layers, axis=1)
