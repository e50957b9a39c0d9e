"""Affine maps, which can be composed before a graph is written so that it has fewer steps."""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Floats


@dataclass(frozen=True)
class Affine:
    """The map x @ weight + bias, with weight (inputs, outputs) and bias (outputs,)."""

    weight: Floats
    bias: Floats

    @classmethod
    def linear(cls, weight: Floats) -> "Affine":
        return cls(weight, np.zeros(weight.shape[1], np.float32))

    @classmethod
    def side_by_side(cls, *maps: "Affine") -> "Affine":
        return cls(np.hstack([m.weight for m in maps]), np.hstack([m.bias for m in maps]))

    def __call__(self, x: Floats) -> Floats:
        return x @ self.weight + self.bias

    def then(self, following: "Affine") -> "Affine":
        return Affine(self.weight @ following.weight, following(self.bias))

    def after_scaling(self, gain: Floats, shift: Floats) -> "Affine":
        """This map applied to x * gain + shift, which is how a layer norm ends."""
        return Affine(self.weight * gain[:, None], self(shift))

    def scaled(self, gain: Floats) -> "Affine":
        return Affine(self.weight * gain, self.bias * gain)


def mixing_rotation(width: int) -> Floats:
    """A fixed random orthogonal matrix (width, width) that leaves the all-ones vector in place.

    Such a rotation keeps every vector's mean and variance, so it commutes with a layer norm that
    has no gain or shift.
    """
    first, second = np.random.default_rng(0).standard_normal((2, width, width))
    first[:, 0] = second[:, 0] = 1
    return (np.linalg.qr(first).Q @ np.linalg.qr(second).Q.T).astype(np.float32)
