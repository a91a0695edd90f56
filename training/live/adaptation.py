"""Starting from another bundle's weights."""

import numpy as np

from phonoscope.bundle import Bundle
from phonoscope.errors import BundleError
from phonoscope.manifest import BOUNDARY_HEAD, FEATURE_HEAD, FORECAST_HEAD, PHONE_HEAD, VOWEL_HEAD

from ..export.conversion import read_weights
from .network import Network


def copy_weights(base: Bundle, network: Network) -> None:
    """New features follow the base's, and start with no weights."""
    manifest = base.manifest
    early_name, late_name = (str(manifest.network_with([head])) for head in (FEATURE_HEAD, PHONE_HEAD))
    *early, (kernel, bias) = read_weights(base, early_name)
    spec = manifest.networks[early_name]
    if early_name == late_name:  # One exit for every head, as in version 1.
        outputs = np.r_[spec.outputs(BOUNDARY_HEAD), spec.outputs(PHONE_HEAD)]
        late = [early[-1], (kernel[:, outputs], bias[outputs])]
    else:
        shared = {each.tobytes() for each in [kernel, *(weights for weights, _ in early)]}
        late = [each for each in read_weights(base, late_name) if each[0].tobytes() not in shared]
    vowel = spec.outputs(VOWEL_HEAD if VOWEL_HEAD in spec.heads else FORECAST_HEAD).start
    new_kernel, new_bias = network.exits[0].answers.get_weights()
    new_kernel[:], new_bias[:] = 0, -3  # Most sounds are not in a new class.
    old, kept = np.r_[spec.outputs(FEATURE_HEAD), vowel], [*range(len(manifest.features)), -1]
    try:
        new_kernel[:, kept], new_bias[kept] = kernel[:, old], bias[old]
        for layer, weights in zip(network.dense_layers, [*early, (new_kernel, new_bias), *late], strict=True):
            layer.set_weights(weights)
    except (ValueError, IndexError):
        raise BundleError(f"{base.folder}: its network doesn't fit its manifest") from None
