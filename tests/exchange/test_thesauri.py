import pytest
from rdflib import SKOS, Literal, Namespace
from rdflib.compare import isomorphic

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, map_terms, plan_file, plan_sidecars
from tagfield.formats import xmp
from tagfield.formats.embedded import read_embedded
from tagfield.project import Project
from tests.folders import confirmed, everything, import_text, scanned
from tests.thesauri import PATHS, TURTLE, graph

T = Namespace("http://example.org/t/")
RDF_XML = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [{entity}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<skos:Concept rdf:about="http://example.org/t/a"><skos:prefLabel>&name;</skos:prefLabel>
</skos:Concept></rdf:RDF>"""


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path / "pictures") as project:
        yield project


@pytest.fixture
def birds(project):
    import_text(project, TURTLE, "things.ttl")
    return project


def paths(project):
    return set(project.vocabulary.paths().values())


def change(project, name, **properties):
    keywords.update(project, project.vocabulary.require(name), **properties)


def on_beach(project, *names):
    tag(project, [project.picture("beach.jpg").id], confirm=names)


def sidecar(project, **options):
    """The flat keywords and the paths that an export leaves beside beach.jpg."""
    export(project, "xmp", **options)
    read = xmp.property_reader((project.folder / "beach.jpg.xmp").read_bytes())
    flat = read("http://purl.org/dc/elements/1.1/", "subject")
    return set(flat), set(read("http://ns.adobe.com/lightroom/1.0/", "hierarchicalSubject"))


@pytest.mark.parametrize("name, syntax", [("a.ttl", "turtle"), ("a.rdf", "xml"), ("a.txt", "nt")])
def test_skos_becomes_a_tree_and_goes_back_to_an_equal_graph(project, tmp_path, name, syntax):
    plan = import_text(project, graph().serialize(format=syntax), name)
    heron = project.vocabulary[project.vocabulary.require("egret")]
    assert paths(project) == PATHS
    assert (heron.uri, heron.description) == (str(T.heron), 'Wading, with a "folded" neck')
    assert project.vocabulary.aliases(heron.id) == ["egret", "hern"]
    notes = " ".join(plan.notes)
    assert "“heron” has more than one parent. It went under “Birds”, and not “Fishers”" in notes
    assert "no alias of “crane”" in notes and "also has de" in notes
    for out, format in (("out.ttl", "skos"), ("out.rdf", "skos-xml")):
        export(project, format, tmp_path / out)
        assert isomorphic(graph(tmp_path / out), graph())


def test_a_language_is_chosen_and_a_term_without_it_is_named(project):
    plan = import_text(project, TURTLE, "a.ttl", language="DE")
    assert {"Tiere|Vögel|Reiher", "Fishers"} < paths(project)
    assert "1 term had no name in “DE”: “Fishers”." in plan.notes
    with pytest.raises(TagfieldError, match="no names in “fr”, only in en, de"):
        import_text(project, TURTLE, "a.ttl", language="fr")


def test_narrower_alone_nests_and_a_circle_is_cut(project):
    head = TURTLE[: TURTLE.index("t:scheme")]
    links = 't:a skos:prefLabel "a"; skos:narrower t:b . t:b skos:prefLabel "b"; skos:narrower t:a.'
    plan = import_text(project, head + links, "a.ttl")
    assert paths(project) == {"b", "b|a"}
    assert "circle" in plan.notes[0]


def test_an_export_has_the_changes_and_a_new_edition_finds_its_concepts(birds, tmp_path):
    require = birds.vocabulary.require
    keywords.rename(birds, require("heron"), "Fishers|grey heron")
    change(birds, "grey heron", aliases=["hern"])
    merging.remove(birds, [require("Animals|Birds|crane")])
    export(birds, "skos", tmp_path / "out.ttl")
    out = graph(tmp_path / "out.ttl")
    assert set(out.objects(T.heron, SKOS.prefLabel)) == {
        Literal("grey heron", "en"),
        Literal("Reiher", "de"),
    }
    assert Literal("egret", "en") not in out.objects(T.heron, SKOS.altLabel)
    assert set(out.objects(T.heron, SKOS.broader)) == {T.fishers}
    assert not any(T.crane in triple or triple[1] == SKOS.narrower for triple in out)
    more = 't:chick a skos:Concept ; skos:prefLabel "chick"@en ; skos:broader t:heron .'
    plan = import_text(birds, TURTLE + more, "new.ttl")
    assert set(plan.new_keywords) == {"Animals|Birds|crane", "Fishers|grey heron|chick"}


def test_an_entity_is_expanded_unless_it_names_a_file(project, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    with pytest.raises(TagfieldError, match="not valid RDF/XML"):
        outside = f'<!ENTITY name SYSTEM "{secret.as_uri()}">'
        import_text(project, RDF_XML.format(entity=outside), "a.rdf")
    import_text(project, RDF_XML.format(entity='<!ENTITY name "heron">'), "a.xml")
    assert paths(project) == {"heron"}


def test_broken_turtle_is_refused_with_its_line(project):
    with pytest.raises(TagfieldError, match="not valid Turtle: at line 4"):
        import_text(project, TURTLE.replace("t:scheme a", "x:scheme a"), "a.ttl")


@pytest.mark.parametrize(
    "text",
    [
        'term,broader,use for,note\nheron,Birds,egret; hern,"Tall, grey"\nBirds,Animals,,\n',
        "Our list;;;\n\nTerm;BT;UF;Scope note\nheron;Birds;egret|hern;Tall, grey\nBirds;Animals\n",
        "id\tname\tparent id\tnote\tuse\n1\tAnimals\n2\tBirds\t1\n3\theron\t2\tTall, grey\n"
        "4\tegret\t\t\theron\n5\thern\t\t\theron\n",
        'Term,NT,UF,SN\nAnimals,Birds\nBirds,heron\nheron,,egret\nheron,,hern,"Tall, grey"\n',
    ],
)
def test_a_thesaurus_table_in_its_usual_shapes(project, text):
    import_text(project, text)
    heron = project.vocabulary.require("Animals|Birds|heron")
    assert len(project.vocabulary) == 3
    assert project.vocabulary.aliases(heron) == ["egret", "hern"]
    assert project.vocabulary[heron].description == "Tall, grey"


def test_lightrooms_list_goes_in_and_out(project, tmp_path):
    text = "[PLACES]\n\tPier 2\n\t\t{jetty}\n\tPier 10\nsky\n"
    import_text(project, text, "list.txt")
    assert not project.vocabulary.is_suggestible(project.vocabulary.require("PLACES"))
    export(project, "lightroom-keywords", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == text


def test_nothing_makes_a_keyword_while_it_is_locked(birds):
    keywords.lock(birds)
    heron = birds.vocabulary.require("heron")
    for make in (
        lambda: on_beach(birds, "herron"),
        lambda: keywords.add_keywords(birds, ["Animals|herron"]),
        lambda: keywords.move(birds, [heron], "herron"),
        lambda: keywords.rename(birds, heron, "herron|young"),
    ):
        with pytest.raises(TagfieldError, match=r"locked.*Did you mean “heron”"):
            make()
    assert [each.term for each in import_text(birds, "owl\n", "list.txt").unknown] == ["owl"]
    assert paths(birds) == PATHS


def test_unknown_terms_are_listed_and_mapped(birds):
    keywords.lock(birds)
    plan = import_text(birds, 'file,keywords\nbeach.jpg,"Herron, Machines"\nIMG_0003.JPG,egret\n')
    assert plan.unknown == [("Herron", 1, ["Animals|Birds|heron"])]
    assert confirmed(birds)["beach.jpg"] == {"Machines"}
    assert list(birds.catalog.done) == [birds.picture("IMG_0003.JPG").id]
    apply_import(birds, map_terms(birds, plan, {"herron": "heron"}))
    assert confirmed(birds)["beach.jpg"] == {"Machines", "Animals|Birds|heron"}
    assert len(birds.catalog.done) == 2


def test_a_category_is_a_level_but_no_flat_keyword(project):
    on_beach(project, "Places|pier")
    assert sidecar(project) == ({"Places", "pier"}, {"Places|pier"})
    change(project, "Places", category=True)
    assert sidecar(project) == ({"pier"}, {"Places|pier"})


def test_what_is_private_leaves_a_sidecar_with_all_under_it(project):
    on_beach(project, "People|Family|child", "sea")
    sidecar(project)
    change(project, "Family", private=True)
    assert sidecar(project) == ({"sea"}, {"sea"})
    assert "Left out 1 private keyword: “child”." in export(project, "txt").notes
    assert (project.folder / "beach.txt").read_text() == "sea"
    merging.remove(project, [project.vocabulary.require("Family")])
    assert sidecar(project) == ({"sea"}, {"sea"})


def test_aliases_are_flat_and_go_when_they_are_not_asked_for(birds):
    on_beach(birds, "heron")
    levels, path = {"Animals", "Birds", "heron"}, {"Animals|Birds|heron"}
    assert sidecar(birds, aliases=True) == (levels | {"egret", "hern"}, path)
    assert sidecar(birds) == (levels, path)


def test_a_picture_gets_aliases_but_no_category_and_nothing_private(birds):
    on_beach(birds, "heron", "Machines|crane")
    export(birds, "embedded")
    change(birds, "Animals", category=True)
    change(birds, "Machines", private=True)
    assert export(birds, "embedded", aliases=True).failures == 0
    held = read_embedded(file := birds.folder / "beach.jpg")
    assert set(held.keywords) == {"Animals|Birds|heron", "egret", "hern"}
    assert held.unlisted == {"animals"} and b"crane" not in file.read_bytes()
    apply_import(birds, plan_sidecars(birds))
    assert paths(birds) == PATHS


def test_all_of_it_is_in_the_lossless_export_and_the_history(birds, tmp_path):
    change(birds, "Birds", one_of=True, category=True, suggestible_below=False)
    change(birds, "Machines", private=True)
    keywords.lock(birds)
    export(birds, "tagfield", tmp_path / "all.json")
    with Project(birds.folder, tmp_path / "copy") as copy:
        apply_import(copy, plan_file(copy, tmp_path / "all.json"))
        assert everything(copy) == everything(birds) and copy.catalog.is_locked
        export(copy, "skos", tmp_path / "out.ttl")
        assert isomorphic(graph(tmp_path / "out.ttl"), graph())
        copy.journal.undo()
        assert not len(copy.vocabulary) and not copy.catalog.keys("vocabulary")
