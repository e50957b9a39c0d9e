import numpy as np
import pytest

from tagfield.imaging.resemblance import ALIKE, resemblance
from tests.media import scene


def textured(seed):
    return np.hstack([np.vstack([scene(9 * seed + 3 * x + y) for y in range(3)]) for x in range(3)])


@pytest.mark.parametrize(
    "edit",
    [
        lambda pixels: pixels // 2,
        lambda pixels: 255 - pixels,
        lambda pixels: np.rot90(pixels),
        lambda pixels: pixels[::2, ::-2],
        lambda pixels: pixels[10:-20, 30:-10],
    ],
    ids=["darker", "inverted", "turned", "mirrored and halved", "cropped"],
)
def test_an_edit_is_like_its_original_and_no_other(edit):
    edited = np.ascontiguousarray(edit(textured(0)))
    assert resemblance(textured(0), edited) >= ALIKE > resemblance(textured(1), edited)


@pytest.mark.parametrize("shape", [(40, 60), (1, 1), (1, 320)])
def test_a_plain_picture_is_like_itself_alone(shape):
    red, blue = (np.full((*shape, 3), colour, np.uint8) for colour in ((200, 0, 0), (0, 0, 200)))
    assert resemblance(red, red + 1) >= ALIKE > resemblance(red, blue)
    assert resemblance(red, textured(0)) < ALIKE
