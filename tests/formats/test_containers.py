"""Damaged files are read without a crash, and written whole or not at all."""

import random

import pytest
from PIL import Image, PngImagePlugin

from tagfield.errors import TagfieldError
from tagfield.formats.embedded import read_embedded
from tagfield.formats.embedding import embed
from tagfield.formats.revision import Revision
from tests.packets import packet


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "tif"])
def test_random_damage(tmp_path, ending):
    path, chance = tmp_path / f"a.{ending}", random.Random(0)
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x9C9E] = "weed;rose\0".encode("utf-16-le")
    text.add_itxt("XML:com.adobe.xmp", packet(["weed"]).decode(), zip=True)
    Image.new("RGB", (4, 4)).save(path, exif=exif, pnginfo=text)
    embed(path, Revision(read_embedded(path), ["weed", "rose", "é"]))
    sound, written = path.read_bytes(), 0
    for _ in range(100):
        data = bytearray(sound[: chance.choice([len(sound)] * 4 + [chance.randrange(30, 300)])])
        for _ in range(2):
            data[chance.randrange(min(len(data), chance.choice([200, 9999])))] = chance.randrange(
                256
            )
        path.write_bytes(data)
        try:
            embed(path, Revision(read_embedded(path), ["sea"]))
        except TagfieldError:
            assert path.read_bytes() == data
        else:
            assert read_embedded(path).keywords == ["sea"]
            written += 1
        assert list(tmp_path.iterdir()) == [path]
    assert 0 < written < 100
