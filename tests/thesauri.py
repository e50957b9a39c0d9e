"""A small thesaurus with what real ones have: languages, two parents, homonyms and links."""

import rdflib

TURTLE = """\
# Birds and machines.
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix t: <http://example.org/t/> .
t:scheme a skos:ConceptScheme ; skos:prefLabel "Things"@en ; skos:hasTopConcept t:animals ;
    t:maker [ t:name "An archive" ] .
t:animals a skos:Concept ; skos:prefLabel "Animals"@en, "Tiere"@de ; skos:topConceptOf t:scheme .
t:birds a skos:Concept ; skos:prefLabel "Birds"@en, "Vögel"@de ; skos:broader t:animals ;
    skos:narrower t:heron ; skos:notation "7"^^t:code .
t:heron a skos:Concept ; skos:prefLabel "heron"@en, "Reiher"@de ; skos:broader t:birds, t:fishers ;
    skos:altLabel "egret"@en, "hern", "Fischreiher"@de ; skos:related t:crane ;
    skos:scopeNote "Wading, with a \\"folded\\" neck"@en, "Watvogel"@de .
t:fishers a skos:Concept ; skos:prefLabel "Fishers"@en ; skos:definition "They catch fish"@en .
t:crane a skos:Concept ; skos:prefLabel "crane"@en, "Kranich"@de ; skos:broader t:birds ;
    skos:altLabel "heron"@en ; skos:exactMatch <http://example.org/other/grus> .
t:machines a skos:Concept ; skos:prefLabel "Machines"@en, "Maschinen"@de .
t:hoist a skos:Concept ; skos:prefLabel "crane"@en, "Kran"@de ; skos:broader t:machines .
"""
PATHS = {
    *("Animals", "Animals|Birds", "Animals|Birds|heron", "Animals|Birds|crane"),
    *("Fishers", "Machines", "Machines|crane"),
}


def graph(source=TURTLE):
    """Of Turtle, or of the file at a path."""
    if isinstance(source, str):
        return rdflib.Graph().parse(data=source, format="turtle")
    return rdflib.Graph().parse(source)
