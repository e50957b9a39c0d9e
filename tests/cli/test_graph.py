import networkx as nx
import pytest

from tagfield.editing.keywords import add_keywords


def test_edges_are_listed_strongest_first_and_filtered(cli, zoo, tmp_path):
    rows = cli("graph", tmp_path, "--keyword", "TIGER", "--threshold", 0.5, "--json").rows
    tiger, cat = zoo.truth[:160, :2].T
    shares = {(row["source"], row["target"]): row["conditional"] for row in rows}
    assert shares == pytest.approx(
        {("tiger", "cat"): cat[tiger].mean(), ("cat", "tiger"): tiger[cat].mean()}
    )
    assert list(shares.values()) == sorted(shares.values(), reverse=True)
    near = cli("graph", tmp_path, "--edges", "ngd", "--threshold", 0.5, "--json").rows
    assert len(near) == 3 and all(row["ngd"] <= 0.5 for row in near)


def test_learned_edges_need_a_model(cli, zoo, tmp_path):
    refused = cli("graph", tmp_path, "--edges", "learned")
    assert refused.status == 1 and "trained" in refused.err
    cli("train", tmp_path, "--model", "mmcrf")
    assert "learned" in cli("graph", tmp_path, "--edges", "learned").out.splitlines()[0]


def test_graphml_and_synonyms_with_the_project_elsewhere(cli, zoo, tmp_path):
    add_keywords(zoo.project, ["boats"])
    place, path = (tmp_path / "gone", "--project", zoo.project.directory), tmp_path / "g.graphml"
    (written,) = cli("graph", *place, "-o", path, "--json").rows
    read = nx.read_graphml(path)
    assert (len(read), len(read.edges)) == (7, written["edges"])
    (pair,) = cli("graph", *place, "--synonyms", "--json").rows
    assert (pair["keyword"], pair["into"]) == ("boats", "boat")
    assert "graphml" in cli("graph", *place, "-o", tmp_path / "g.png").err


def test_an_empty_project_has_an_empty_graph(cli, tmp_path):
    assert cli("graph", tmp_path, "--json").rows == []
    assert cli("graph", tmp_path, "-o", tmp_path / "g.graphml", "--json").rows[0]["keywords"] == 0
