"""`umlsim mcp`, through the official SDK's client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from umlsim.mcp.server import create_server

TOOLS = {"overview", "link", "describe", "explain", "score", "nearest", "expand", "rank_sets"}


@pytest.fixture(scope="module")
def call(hp):
    """Calls a tool of a server in this process, and gives the whole result."""
    server = create_server(taxonomy=hp.name)

    async def session(tool, arguments):
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    return lambda tool, **arguments: asyncio.run(session(tool, arguments))


@pytest.fixture
def ask(call):
    def answer(tool, **arguments):
        result = call(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text, parse_constant=pytest.fail) == result.structured_content
        return result.structured_content

    return answer


@pytest.fixture
def refusal(call):
    def message(tool, **arguments):
        result = call(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    return message


def test_the_command_says_how_alike_a_heart_attack_and_angina_are(db, hp):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "umlsim", "mcp", "-t", hp.name], env=dict(os.environ)
    )

    async def session():
        async with Client(command) as client:
            listed = await client.list_tools()
            return listed.tools, await client.call_tool("explain", {"a": "a heart attack", "b": "angina"})

    last_transaction = db.graph.bookmark()
    tools, result = asyncio.run(session())
    assert db.graph.bookmark() == last_transaction
    assert {tool.name for tool in tools} == TOOLS
    assert all(tool.annotations.read_only_hint and tool.description and tool.output_schema for tool in tools)

    why = result.structured_content
    assert (why["a"]["name"], why["b"]["name"]) == ("Myocardial infarction", "Angina pectoris")
    assert why["release"] == "hp 2025-01-16"
    assert why["common_ancestors"][0]["name"] == hp.lcs("HP:0001658", "HP:0001681")[0].name
    lin, embedding = why["scores"]
    assert lin["score"] == pytest.approx(hp.similarity("HP:0001658", "HP:0001681"), rel=1e-3)
    assert lin["percentile"] > 95 and embedding["percentile"] > 95
    assert any("'a heart attack'" in note for note in why["notes"])
    assert len(result.content[0].text) < 2_000


def test_a_score_of_zero_is_not_called_unrelated(ask):
    pair = {"a": "Seizure", "b": "Autosomal dominant inheritance"}
    (lin,) = ask("explain", **pair, measures=["lin"])["scores"]
    assert (lin["score"], lin["percentile"]) == (0, 0)
    assert "does not mean unrelated" in lin["meaning"] and "this same score" in lin["meaning"]
    assert "does not mean unrelated" in ask("score", pairs=[list(pair.values())])["notes"][0]


def test_an_unknown_concept_costs_only_its_pair(ask):
    same, unknown = ask("score", pairs=[["Myopia", "Myopia"], ["Myopia", "qqzzxx"]], measure="jcn")["pairs"]
    assert (same["a"], same["score"]) == ({"id": "HP:0000545", "name": "Myopia"}, "inf")
    assert (unknown["score"], unknown["percentile"], unknown["b"]["id"]) == (None, None, None)
    assert "'qqzzxx' is not in hp" in unknown["note"]


def test_link_and_describe(ask):
    denied, unknown = ask("link", texts=["no seizures", "qqzzxx"])["links"]
    assert (denied["id"], denied["negated"], unknown["id"]) == ("HP:0001250", True, None)
    (concept,) = ask("describe", concept="Seizure")["concepts"]
    assert concept["definition"].startswith("A seizure is")
    assert len(concept["children"]) == 10 < concept["child_count"]


def test_a_retired_id_is_described_as_its_successor_with_a_note(ask):
    answer = ask("describe", concept="HP:0002279")
    assert answer["concepts"][0]["id"] == "HP:0001250"
    assert answer["notes"] == ["'HP:0002279' is retired, and stands for HP:0001250"]


def test_neighbours_are_the_clients(ask, hp):
    answer = ask("nearest", concept="nearsightedness", k=3)
    assert [one["id"] for one in answer["neighbours"]] == hp.nearest("Myopia", k=3)["id"].tolist()
    assert answer["concepts"] == [{"id": "HP:0000545", "name": "Myopia"}]
    assert all(one["percentile"] > 99 for one in answer["neighbours"])


def test_a_long_code_list_comes_in_pages(ask, hp):
    expected = hp.expand(["Seizure"])["id"].tolist()
    first = ask("expand", concepts=["Seizure"], limit=200)
    second = ask("expand", concepts=["Seizure"], limit=200, offset=200)
    assert [code["id"] for code in first["codes"] + second["codes"]] == expected
    assert first["total"] == len(expected) and "offset 200" in first["notes"][0] and "notes" not in second


def test_a_call_just_after_another_connections_change_sees_it(ask, hp, monkeypatch):
    monkeypatch.setattr("umlsim.client.base.RECHECK_SECONDS", 60)
    ask("describe", concept="Myopia")
    hp.add_sets("fresh", {"eye": ["Astigmatism"]})
    try:
        assert ask("rank_sets", concepts=["Myopia"], collection="fresh")["sets"][0]["id"] == "eye"
    finally:
        hp.drop("sets", "fresh")


def test_ranking_leaves_out_what_the_patient_does_not_have(ask, hp):
    hp.add_sets("organs", {"brain": ["Seizure"], "eye": ["Astigmatism"]})
    try:
        listed = next(one for one in ask("overview")["taxonomies"] if one["default"])
        ranking = ask("rank_sets", concepts=["myopia", "no seizures"], collection="organs")
    finally:
        hp.drop("sets", "organs", force=True)
    assert listed["taxonomy"] == hp.name and "organs" in listed["collections"]
    assert [one["id"] for one in ranking["sets"]] == ["eye", "brain"]
    assert [one["name"] for one in ranking["members"]] == ["Myopia"]
    assert "Left out 'no seizures'" in ranking["notes"][0]


def test_a_refusal_names_its_cause(refusal):
    assert "'qqzzxx' is not in hp" in refusal("describe", concept="qqzzxx")
    assert "no measure named 'nope'" in refusal("nearest", concept="Myopia", measure="nope")
    assert "no taxonomy named 'nope'" in refusal("describe", concept="Myopia", taxonomy="nope")
    assert "takes no 'measure'" in refusal("explain", a="Myopia", b="Ataxia", measure="wup")
    assert "at most 200" in refusal("link", texts=["fever"] * 201)


def test_no_argument_is_read_as_a_file(ask, refusal, tmp_path):
    file = tmp_path / "sets.csv"
    file.write_text("set,concept\none,Myopia\n")
    assert "named" in refusal("rank_sets", concepts=["Myopia"], collection=str(file))
    assert [code["reason"] for code in ask("expand", concepts=[str(file)])["codes"]] == ["unknown"]
