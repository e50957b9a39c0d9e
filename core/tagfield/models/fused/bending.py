"""The bend that makes each further step of a signal say less."""

import numpy as np

from tagfield.arrays import Floats


def bent(signal: Floats) -> Floats:
    """The inverse hyperbolic sine. NumPy's own is several times slower without AVX-512."""
    size = np.log(np.abs(signal) + np.sqrt(signal * signal + 1))
    result: Floats = np.copysign(size, signal)
    return result
