import shutil
import subprocess

import pytest
from PIL import Image, PngImagePlugin

from tagfield.imaging.digest import digest_of
from tests.media import save_scene, scene

XMP = b"<x:xmpmeta xmlns:x='adobe:ns:meta/'>heron</x:xmpmeta>"
ENDINGS = ["jpg", "png", "webp", "tif"]


def with_metadata(ending):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode())
    return {"png": {"pnginfo": text}, "tif": {"tiffinfo": {700: XMP}}}.get(ending, {"xmp": XMP})


@pytest.mark.parametrize("ending", ENDINGS)
def test_metadata_does_not_change_the_digest(tmp_path, ending):
    bare = save_scene(tmp_path / f"bare.{ending}", 0)
    tagged = save_scene(tmp_path / f"tagged.{ending}", 0, **with_metadata(ending))
    assert bare.read_bytes() != tagged.read_bytes()
    assert digest_of(bare) == digest_of(tagged)


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
def test_keywords_written_by_exiftool_do_not_change_the_digest(tmp_path):
    paths = [save_scene(tmp_path / f"a.{ending}", 0) for ending in ENDINGS]
    before = [digest_of(path) for path in paths]
    subprocess.run(["exiftool", "-q", "-Subject=heron", "-Keywords=heron", *paths], check=True)
    assert all(b"heron" in path.read_bytes() for path in paths)
    assert [digest_of(path) for path in paths] == before


@pytest.mark.parametrize("ending", [*ENDINGS, "bmp"])
def test_pixels_and_orientation_change_the_digest(tmp_path, ending):
    retouched, exif = scene(0), Image.Exif()
    retouched[-8:, -8:] = 0
    exif[274] = 3
    paths = [save_scene(tmp_path / f"a.{ending}", 0), tmp_path / f"retouched.{ending}"]
    Image.fromarray(retouched).save(paths[1])
    if ending != "bmp":
        paths.append(save_scene(tmp_path / f"turned.{ending}", 0, exif=exif))
    assert len({digest_of(path) for path in paths}) == len(paths)
