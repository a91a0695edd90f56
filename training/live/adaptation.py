"""Starting from another bundle's weights."""

from phonoscope.bundle import Bundle
from phonoscope.errors import BundleError

from .export import read_weights
from .network import Network


def copy_weights(base: Bundle, network: Network) -> None:
    """New features follow the base's, and start with no weights."""
    *hidden, (kernel, bias) = read_weights(base)
    old = len(base.manifest.features)
    try:
        for layer, weights in zip(network.dense_layers[:-1], hidden, strict=True):
            layer.set_weights(weights)
        new_kernel, new_bias = network.answers.get_weights()
        kept = [*range(old), *range(len(new_bias) - len(bias) + old, len(new_bias))]
        new_kernel[:], new_bias[:] = 0, -3  # Most sounds are not in a new class.
        new_kernel[:, kept], new_bias[kept] = kernel, bias
    except (ValueError, IndexError):
        raise BundleError(f"{base.folder}: its network doesn't fit its manifest") from None
    network.answers.set_weights([new_kernel, new_bias])
