import pytest

from tagfield.formats import xmp
from tagfield.formats.revision import Revision
from tests.packets import packet


def revise(data, keywords):
    return xmp.revised(data, Revision(xmp.read_keywords(data), keywords))


@pytest.mark.parametrize(
    ("fields", "keywords"),
    [
        (
            {"subject": ["Paris, Texas", "1984", "long_grass"]},
            ["Paris, Texas", "1984", "long_grass"],
        ),
        ({"subject": ["Birds", "Heron", "sky"], "paths": ["Birds|heron"]}, ["Birds|heron", "sky"]),
        ({"subject": ["Lyon"], "tags": ["Places/France/Lyon"]}, ["Places|France|Lyon"]),
        ({"paths": ["Bands|AC/DC"], "tags": ["Bands/AC/DC", "a/b"]}, ["Bands|AC/DC", "a|b"]),
        ({"subject": ["AC/DC"], "tags": ["AC/DC"]}, ["AC/DC"]),
        ({"subject": []}, []),
        ({}, None),
    ],
)
def test_paths_are_preferred_to_flat_keywords(fields, keywords):
    held = xmp.read_keywords(packet(**fields))
    assert (held and held.keywords) == keywords


def test_merging_sets_every_field_and_keeps_the_rest():
    merged = revise(packet(subject=["old"], tags=["old"]), ["Birds|<heron> & co"])
    for kept in (b'xmp:Rating="4"', b"<crs:Exposure>+0.5</crs:Exposure>", b"<!-- edited -->"):
        assert kept in merged
    for item in (b"Birds|&lt;heron", b"Birds/&lt;heron", b"Birds<", b"&lt;heron"):
        assert b"<rdf:li>" + item in merged
    assert b"old" not in merged
    assert xmp.read_keywords(merged).keywords == ["Birds|<heron> & co"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_encoding_that_xmp_allows(mark, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding[:6].rstrip("-")}"?>'
    for start in ("", declaration):
        data = f"{mark}{start}{packet(['café 東京']).decode()}\n \0".encode(encoding)
        assert xmp.read_keywords(data).keywords == ["café 東京"]
        assert xmp.read_keywords(revise(data, ["dune"])).keywords == ["dune"]


def test_fields_are_found_as_attributes_and_under_any_prefix():
    tree = (
        "&lt;Categories>&lt;Category Assigned='0'>Places&lt;Category Assigned='1'>Lyon"
        "&lt;/Category>&lt;/Category>&lt;/Categories>"
    )
    data = f"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <r:Description xmlns:a="http://ns.acdsee.com/iptc/1.0/" a:categories="{tree}"/>
    <r:Description xmlns:d="http://purl.org/dc/elements/1.1/" d:subject="sea"/></r:RDF>""".encode()
    assert xmp.read_keywords(data).keywords == ["Places|Lyon", "sea"]
    new = revise(data, ["sky"])
    assert not any(word in new for word in (b"Places", b"Lyon", b'"sea"', b">sea"))
    assert xmp.read_keywords(new).keywords == ["sky"]
