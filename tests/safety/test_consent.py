"""Nothing that a run or a user's own graph depends on goes without consent, and nothing stale is used."""

import pytest

import umlsim
from safety import scenes
from umlsim_cypher.graph import FORMAT


def removals(db, releases):
    return [
        lambda **consent: db.drop_vocabulary("base", **consent),
        lambda **consent: db.load(releases / "new.obo", "base", replace=True, **consent),
    ]


def test_a_run_is_named_before_it_is_lost(db, releases):
    before, base = scenes.contents(db), db.taxonomy("base")
    of_the_taxonomy = [
        *removals(db, releases),
        lambda: db.drop_taxonomy("base"),
        lambda: db.add_taxonomy("base", replace=True),
    ]
    of_the_ic = [lambda: base.drop("ic", "clinic"), lambda: base.add_ic("clinic", {"S:1": 1}, replace=True)]
    for removers, lost in (of_the_taxonomy, "the IC 'clinic', the run 'kept'"), (of_the_ic, "the run 'kept'"):
        for remove in removers:
            with pytest.raises(umlsim.ConsentNeeded, match=rf"would also delete {lost}\. Use --force"):
                remove()
    assert scenes.contents(db) == before
    db.drop_vocabulary("base", force=True)
    assert scenes.contents(db) == []


def test_what_a_user_added_is_named_and_what_was_worked_out_is_not(empty, releases, tmp_path):
    base = empty.load(releases / "old.obo", "base")
    (notes := tmp_path / "notes.csv").write_text("text,codes\nred cells,S:1\nwhite cells,S:2\n")
    base.add_ic("clinic", {"S:1": 1})
    base.add_gloss("names", items="TERM")
    base.add_corpus("notes", notes)
    before, named = (
        scenes.contents(empty),
        "delete the IC 'clinic', the gloss 'names', the corpus 'notes'. Use",
    )
    for remove in [*removals(empty, releases), lambda: empty.add_taxonomy("base", replace=True)]:
        with pytest.raises(umlsim.ConsentNeeded, match=named):
            remove()
    assert scenes.contents(empty) == before
    base.drop("corpus", "notes")
    assert set(base.registered("ic")["name"]) == {"sanchez", "seco", "clinic"}


@pytest.mark.parametrize("mark", ["c:Reviewed", "c.reviewer = 'me'"])
def test_a_users_labels_and_properties_are_named_before_they_are_lost(empty, releases, mark):
    empty.load(releases / "old.obo", "base")
    empty.cypher(f"MATCH (c:Concept {{id: 'S:5'}}) SET {mark}")
    for remove in removals(empty, releases):
        with pytest.raises(umlsim.ConsentNeeded, match="your own labels or properties on 1 of its concepts"):
            remove()


def test_a_users_note_on_one_of_the_releases_edges_is_named_before_it_is_lost(empty, releases):
    empty.load(releases / "old.obo", "base")
    empty.cypher("MATCH (:Concept {id: 'S:5'})-[r:IS_A]->() WITH r LIMIT 1 SET r.doubted = true")
    for remove in removals(empty, releases):
        with pytest.raises(
            umlsim.ConsentNeeded, match="delete your own properties on 1 of its relationships"
        ):
            remove()


def test_a_link_to_a_vector_holds_up_only_the_dropping_of_those_vectors(empty, releases, tmp_path):
    base = empty.load(releases / "old.obo", "base")
    (file := tmp_path / "vectors.txt").write_text("S:1 1 0\nS:2 0 1\n")
    for name in "linked", "other":
        base.add_vectors(name, file)
    empty.cypher(
        "MATCH (v:Vectors {name: 'linked'}), (c:Concept {id: 'S:1'})-->(e:Embedding) WHERE e.key = v.key "
        "CREATE (c)<-[:DIAGNOSED]-(:Patient)-[:NEAR]->(e)"
    )
    base.drop("vectors", "other")
    with pytest.raises(umlsim.ConsentNeeded, match="would also delete 1 of your own relationships"):
        base.drop("vectors", "linked")


@pytest.mark.parametrize(
    "link",
    [
        "(mine)-[:DIAGNOSED]->(c)",
        "(mine)-[:IS_A {taxonomy: 'base'}]->(c)",
        "(c)-[:SIMILAR_TO {run: 'my own'}]->(c)",
        "(c)-[:RELATED_TO]->(c)",
        "(mine)-[:USED]->(t)",
        "(c)-[:USED]->(t)",
        "(t)-[:USED]->(c)",
    ],
)
def test_a_users_own_relationship_is_counted_before_it_is_lost(link, empty, releases):
    empty.load(releases / "old.obo", "base")
    empty.cypher(f"MATCH (c:Concept {{id: 'S:5'}}), (t:Taxonomy) CREATE (mine:Patient), {link}")
    before = scenes.contents(empty)
    drop, replace = removals(empty, releases)
    for remove in drop, replace:
        with pytest.raises(umlsim.ConsentNeeded, match="would also delete 1 of your own relationships"):
            remove()
    assert scenes.contents(empty) == before
    drop(force=True)
    assert scenes.contents(empty) == ['[[["Patient"], {}], []]']


def test_a_rebuild_keeps_a_users_own_relationships(empty, releases):
    empty.load(releases / "old.obo", "base")
    empty.cypher(
        "MATCH (c:Concept {id: 'S:5'}) CREATE (c)-[:IS_A {taxonomy: 'mine'}]->(c)-[:SEEN]->(:Patient)"
    )
    before = scenes.contents(empty)
    empty.add_taxonomy("base", replace=True)
    assert scenes.contents(empty) == before


def test_an_open_taxonomy_uses_nothing_of_a_replaced_release(db, releases):
    base, fresh = db.taxonomy("base"), db.load(releases / "new.obo", "fresh")
    old_score = base.similarity(scenes.A, scenes.B)
    db.load(releases / "new.obo", "base", replace=True, force=True)
    assert base.similarity(scenes.A, scenes.B) == fresh.similarity(scenes.A, scenes.B) != old_score
    with pytest.raises(umlsim.NotFound, match="clinic"):
        base.similarity(scenes.A, scenes.B, "lin:ic=clinic")


def test_a_newer_graph_is_refused_and_left_alone(db, releases):
    before = scenes.contents(db)
    db.cypher("MATCH (s:UmlsimStore) SET s.format = $format", format=FORMAT + 1)
    try:
        for use in umlsim.connect, lambda: db.load(releases / "new.obo", "fresh"):
            with pytest.raises(umlsim.StaleData, match=f"format {FORMAT + 1}.*Upgrade umlsim"):
                use()
    finally:
        db.cypher("MATCH (s:UmlsimStore) SET s.format = $format", format=FORMAT)
    assert scenes.contents(db) == before
