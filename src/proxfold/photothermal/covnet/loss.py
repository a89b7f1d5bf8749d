"""What the network is trained on: the log-likelihood of its probabilities."""

from proxfold.core.backend import ops
from proxfold.core.ops import Tensor
from proxfold.photothermal.covnet.network import contrast_distribution

_LIGHT_WEIGHT = 0.15
_CONTRAST_WEIGHT = 0.04
_EARLY_WEIGHT = 0.2


def cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    """Return each example's loss, for targets (batch, points, 2) of stripes and of light."""
    losses = _binary(targets[:, None, :, :2], logits)
    return _over_layers(losses[..., 0] + _LIGHT_WEIGHT * losses[..., 1])


def plate_loss(targets: Tensor, logits: Tensor) -> Tensor:
    """Return each example's loss, for a network with contrasts.

    The targets, (batch, points, 5), are the share of lit stripe that absorbs more, whether the
    point is lit, the share of lit stripe that absorbs less, log |log contrast|, and a weight.
    """
    more, lit, less, size, weight = ops.unstack(targets[:, None], axis=-1)
    stripes = _binary(more, logits[..., 0]) + _binary(less, logits[..., 2])
    centre, scale = contrast_distribution(ops, logits)
    error = (size - centre) / scale
    contrast = (more + less) * (2 * ops.softplus(error) - error + ops.log(scale))
    light = _binary(lit, logits[..., 1])
    return _over_layers(weight * (stripes + _LIGHT_WEIGHT * light + _CONTRAST_WEIGHT * contrast))


def _binary(targets: Tensor, logits: Tensor) -> Tensor:
    return ops.softplus(logits) - logits * targets


def _over_layers(losses: Tensor) -> Tensor:
    """The earlier layers count a little, so that all learn at once."""
    layers = ops.mean(losses, axis=2)
    return layers[:, -1] + _EARLY_WEIGHT * ops.mean(layers, axis=1)
