"""Negation, history and family history; and the abbreviations that a document defines."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.text.assertions import assertions_in
from umlsim.text.cue_search import may_have_cues
from umlsim.text.cues import AFFIRMED, RULES, Assertion, CueRole
from umlsim.text.definitions import defined_abbreviations, find_definitions
from umlsim.text.entry_cues import read_entry

N, H, F, U = Assertion.NEGATED, Assertion.HISTORICAL, Assertion.FAMILY, Assertion.UNCERTAIN


@pytest.mark.parametrize(
    ("entry", "text", "assertion"),
    [
        ("h/o MI", "MI", H),
        ("No h/o MI", "MI", N | H),
        ("old MI", "MI", H),
        ("mother's asthma", "asthma", F),
        ("(-) fever", "fever", N),
        ("neg fever", "fever", N),
        ("seizures have not been observed", "seizures", N),
        ("Absent: ptosis", "ptosis", N),
        ("s/p TKR", "TKR", H),
        ("pneumonia (resolved)", "pneumonia", H),
        ("denies any chest pain", "chest pain", N),
        ("PE ruled out", "PE", N),
        ("PE not ruled out", "PE", U),
        ("r/o MI", "MI", U),
        ("at risk of falls", "falls", U),
        ("hasn't had seizures", "seizures", N),
        ("never tested for HIV", "HIV", U),
        ("HIV negative", "HIV", N),
        ("fever: no", "fever", N),
        ("Rash? No", "Rash", N),
        ("Rash? Yes", "Rash", AFFIRMED),
        ("Rash: yes", "Rash", AFFIRMED),
        ("afebrile", "fever", N),
        ("asthma - no", "asthma", N),
        ("fever (none)", "fever", N),
        ("Seizures: N", "Seizures", N),
        ("MRSA (-)", "MRSA", N),
        ("COVID-", "COVID", U),
        ("proteinuria (dipstick) negative", "proteinuria (dipstick)", N),
        ("pneumonia unlikely", "pneumonia", U),
        ("hepatitis, viral, negative", "hepatitis, viral", N),
        ("seizure-free", "seizure", N),
        ("chest pain denied", "chest pain", N),
        ("Hep C -", "Hep C", U),
        ("FHx: breast ca", "breast ca", F),
        ("no family history of colon cancer", "colon cancer", N | F),
        ("mother had diabetes", "diabetes", F),
        ("diabetes (father)", "diabetes", F),
        ("stroke in her mother", "stroke", F),
    ],
)
def test_an_entry_loses_its_cues(entry, text, assertion):
    assert read_entry(entry) == (text, assertion)


@pytest.mark.parametrize(
    "entry",
    [
        "migraine w/o aura",
        "non-small cell lung cancer",
        "no-reflow phenomenon",
        "gram negative sepsis",
        "triple negative breast cancer",
        "absence seizures",
        "breast cancer, HER2 negative",
        "breast cancer ER-negative",
        "low HCO3-",
        "breast cancer ER(-)",
        "RA sero-negative",
        "pneumonia not resolved",
        "asthma, no exacerbation",
        "familial hypercholesterolaemia",
        "mother-to-child transmission",
        "old age",
        "(-)-epicatechin",
        "IF antibody",
        "no",
        "FH",
    ],
)
def test_a_term_is_not_taken_for_a_cue(entry):
    assert read_entry(entry) == (entry, AFFIRMED)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("No {fever}, {cough} or {rash}, but has {pain}.", [N, N, N, AFFIRMED]),
        ("No {fever}. {Cough} since May.", [N, AFFIRMED]),
        ("no {fever}\nCough: {wheeze}", [N, AFFIRMED]),
        ("There was no sign of\n{fever}.", [N]),
        ("{Migraine without aura} and {nausea}.", [AFFIRMED, AFFIRMED]),
        ("EYES: no {ptosis}; {myopia}", [N, AFFIRMED]),
        ("{Ptosis}: no {myopia}", [AFFIRMED, N]),
        ("{Fever}, {seizures} and {ataxia} were not observed.", [N, N, N]),
        ("{Fever}, {cough}, and {headache} were denied.", [N, N, N]),
        ("{Stroke}, {gout} or {asthma} have been in the past.", [H, H, H]),
        ("{Fever}, {pneumonia} was ruled out.", [AFFIRMED, N]),
        ("{Fever} persisted, and {cough} and {rash} were absent.", [AFFIRMED, N, N]),
        ("Admitted with {fever}, {pneumonia} and {sepsis} were ruled out.", [AFFIRMED, N, N]),
        ("{Fever}, {cough} and {pain} were noted and {rash} was absent.", [AFFIRMED, AFFIRMED, AFFIRMED, N]),
        ("He has {asthma} and {pneumonia} was ruled out.", [AFFIRMED, N]),
        ("{Fever} or {cough} was not observed.", [N, N]),
        ("{Fever} and {cough} absent.", [N, N]),
        ("{Fever}: No {Cough}: Yes", [N, AFFIRMED]),
        ("{Fever}: Yes {Cough}: No {Chest pain}: no", [AFFIRMED, N, N]),
        ("Eyes: no {ptosis} Ears: no {discharge}", [N, N]),
        ("No {fever}, and {cough} is improving.", [N, AFFIRMED]),
        ("No {fever} or {cough} remains.", [N, N]),
        ("No {murmur}, no {edema}, {ascites} present.", [N, N, AFFIRMED]),
        ("No {murmurs}, {rubs}, {gallops} present.", [N, N, N]),
        ("No {murmur} or {edema} present.", [N, N]),
        ("Without {fever} when admitted for {pneumonia}.", [N, AFFIRMED]),
        ("He could not sit and showed {hypotonia}.", [AFFIRMED]),
        ("No {fever}, possible {pneumonia}.", [N, U]),
        ("No {fever}, history of {asthma}.", [N, H]),
        ("No {fever}, mother has {asthma}.", [N, F]),
        ("No {fever}, history of {asthma} or {rash}.", [N, N | H, N | H]),
        ("The absence of {fever} does not exclude {sepsis}.", [N, U]),
        ("No reports of {fever}. He doesn’t report {cough}.", [N, N]),
        ("{Seizures} were never observed. Tests for {HIV} were negative.", [N, N]),
        ("The {tumor} was negative for HER2.", [AFFIRMED]),
        ("CT excluded {pneumonia}.", [N]),
        ("She has never been found to have {asthma}. He did not present with {fever}.", [N, N]),
        ("MRI never demonstrated new {edema}. {Tremor} never observed at rest.", [N, N]),
        ("{Seizures} did not develop. He did not develop {ataxia}.", [N, N]),
        ("{Ptosis} was lacking. She lacked the typical {myopia}.", [N, N]),
        ("{Cataract} was not clearly visible. MRI was normal, ruling out {stroke}.", [N, N]),
        ("{Pneumonia} was considered. Treat the {pain} as soon as possible.", [U, AFFIRMED]),
        ("Questionable {seizure}. Low suspicion for {sepsis}. {Stroke} suspected.", [U, U, U]),
        ("Two cousins have {epilepsy}. His grandma had {glaucoma}.", [F, F]),
        ("A girl born to first cousins had {microcephaly}.", [AFFIRMED]),
        ("{Hypertension} (father), {asthma}, {gout} (possible), {myopia}", [F, AFFIRMED, U, AFFIRMED]),
        ("{Seizures} have not been observed. {Ascites} could not be detected.", [N, N]),
        ("{Tremor} has never been reported. {Scoliosis} is not a feature.", [N, N]),
        ("{Seizures} were not observed until age 3.", [AFFIRMED]),
        ("{Tremor} not noticed by the patient.", [AFFIRMED]),
        ("{Deafness} was not confirmed. {Glaucoma} unlikely.", [U, U]),
        ("{Jaundice} is no longer seen.", [H]),
        ("{Hypotonia} with no longer visible {ptosis}.", [AFFIRMED, H]),
        ("With {fever} MRI has not demonstrated new {edema}.", [AFFIRMED, N]),
        ("Parents have not noted any recent {seizures}. They haven't noticed {tremor}.", [N, N]),
        ("Patient never reported any {headache}.", [N]),
        ("He is not known to have {asthma}. Echo to assess for {stenosis}.", [N, U]),
        ("No one in the family has {epilepsy}.", [N | F]),
        ("Absent: {ptosis}, {myopia}, present: {cataract}", [N, N, AFFIRMED]),
        ("Not present: {ptosis}. Ruled out: {glaucoma}. Resolved: {jaundice}", [N, N, H]),
        ("Absent:\n- {ptosis}\n- {myopia}\nPresent:\n- {ataxia}", [N, N, AFFIRMED]),
        ("{Ptosis} not present: see the {rash}", [N, AFFIRMED]),
        ("{cataract} - no\n{ptosis} - yes", [N, AFFIRMED]),
        ("{Asthma} - no {wheeze} today", [AFFIRMED, N]),
        ("Negative: {fever}, {cough} Positive: {rash}", [N, N, AFFIRMED]),
        ("{Sepsis}, gram negative: {shock}", [AFFIRMED, AFFIRMED]),
        ("Return if he develops {fever}. At risk of {stroke}.", [U, U]),
        ("Differential diagnosis includes {pneumonia} and {asthma}.", [U, U]),
        ("{Seizures} have not recurred.", [H]),
        ("Previously healthy boy with {fever}. Former smoker with {cough}.", [AFFIRMED, AFFIRMED]),
        ("History of {asthma}, admitted for {pneumonia}.", [H, AFFIRMED]),
        ("Previously admitted for {asthma}.", [H]),
        ("The second son of healthy parents had {seizures}.", [AFFIRMED]),
        ("Parents are consanguineous and {microcephaly} was noted.", [AFFIRMED]),
        ("The mother of the patient has {diabetes}. His wife has {gout}.", [F, F]),
        ("Never hospitalised for {asthma}.", [U]),
        ("He has not been tested for {HIV}. No treatment for {gout}.", [U, U]),
        ("Not only {ataxia}, with or without {tremor}.", [AFFIRMED, AFFIRMED]),
        ("Her mother had {epilepsy} and she has {ataxia}.", [F, AFFIRMED]),
        ("History of {stroke}, presents with {fever}.", [H, AFFIRMED]),
        ("A 3 day history of {cough}.", [AFFIRMED]),
        ("{Family history} of {asthma}.", [AFFIRMED, F]),
        ("Her {mother} has {diabetes}.", [AFFIRMED, F]),
        ("{Pneumonia} was {excluded}.", [N, AFFIRMED]),
        ("{Fever} absent, {cough} denied.", [N, N]),
        ("{Ptosis} and absent eyebrows.", [AFFIRMED]),
        ("Denied {fever}.", [N]),
        ("He has {epilepsy} and is {seizure}-free.", [AFFIRMED, N]),
        ("{HIV} negative. {Cancer} negative for HER2.", [N, AFFIRMED]),
        ("{Pneumonia} has not resolved.", [AFFIRMED]),
        ("Brought in by his mother with {fever}.", [AFFIRMED]),
        ("Lives with her daughter and has {dementia}.", [AFFIRMED]),
        ("Lives with her daughter, who has {asthma}.", [F]),
        ("Mom says the baby has {fever}. Mother denies {cough}.", [AFFIRMED, N]),
        ("{Seizures} did not respond to valproate and {ataxia} developed.", [AFFIRMED, AFFIRMED]),
        ("Denies:\n- {fever}\n- {cough}\nHas {pain}.", [N, N, AFFIRMED]),
        ("Family history:\r\n1. {Asthma}\r\n2. No {gout}\r\n\r\n- {Pain}", [F, F | N, AFFIRMED]),
        ("ROS\n- Denies:\n  - {fever}\n- Reports:\n  - {headache}", [N, AFFIRMED]),
        ("ROS:\n- Negative for:\n  - {fever}\n- {Cough}", [N, AFFIRMED]),
        ("Denies:\n\n- {fever}\n- {cough} but has {pain}", [N, N, AFFIRMED]),
        ("Concerns raised by mother:\n- {seizures}", [AFFIRMED]),
        ("Sister reported to have {epilepsy}.", [F]),
        ("Born to healthy parents, the boy had {seizures}.", [AFFIRMED]),
        ("He came with his mother who noticed a {rash}.", [AFFIRMED]),
        ("A 3-day history of {cough}.", [AFFIRMED]),
        ("{Chest pain} - {PE} excluded", [AFFIRMED, N]),
        ("{Rash}? No. {Cough}? Yes.", [N, AFFIRMED]),
        ("1. Do you have any {fever} or {chills}? No, only {cough}.", [N, N, AFFIRMED]),
        ("Has the {rash} improved? No. Did it help your {headache}? No.", [AFFIRMED, AFFIRMED]),
        ("{Asthma}? No {wheeze} today.", [AFFIRMED, N]),
        ("No {fever}. Problems:\n- no {rash}\n- {cough}", [N, N, AFFIRMED]),
    ],
)
def test_cues_cover_their_scope(marked, expected):
    spans = [
        (match.start() - 2 * number, match.end() - 2 * number - 2)
        for number, match in enumerate(re.finditer(r"\{.*?\}", marked))
    ]
    assert assertions_in(re.sub("[{}]", "", marked), spans) == expected


def test_a_nested_finding_does_not_uncover_a_cue_inside_the_longer_one():
    document = "Severe migraine without aura and nausea"
    assert assertions_in(document, [(0, 28), (7, 15), (33, 39)]) == [AFFIRMED] * 3


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("After a myocardial infarction (MI; n = 3), all", {"MI": "myocardial infarction"}),
        ("We saw myotonic dystrophy (DM).", {"DM": "myotonic dystrophy"}),
        ("In ataxia-telangiectasia (A-T) it is", {"A-T": "ataxia-telangiectasia"}),
        ("Given cyclophosphamide (CYP) daily", {"CYP": "cyclophosphamide"}),
        ("He has ASD (atrial septal defect).", {"ASD": "atrial septal defect"}),
        ("Of heart defects (HDs)", {"HDs": "heart defects", "HD": "heart defects"}),
        ("It rose (p < 0.05) in patients (1998) with fever (see below).", {}),
    ],
)
def test_definitions(document, expected):
    assert defined_abbreviations(document) == expected


PIECES = ["no", "h/o", "mother", "(", ")", "AB", "a", "b", "İ", "-", ":", ",", ". ", "\n", " ", " ", "?"]
PIECES += [":\n- ", "absent", "-free", "? No."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_can_be_read(text):
    reading = read_entry(text)
    assert reading.text in text
    assert bool(reading.text) == bool(text.strip())
    assert len(assertions_in(text, [(0, 1), (len(text) // 2, len(text))])) == 2
    for definition in find_definitions(text):
        assert text[definition.long_start : definition.long_end] == definition.long_form


def test_the_prefilter_passes_every_cue_and_skips_plain_prose():
    cues = [phrase for phrase, rule in RULES.items() if rule.role in (CueRole.BEFORE, CueRole.AFTER)]
    assert [cue for cue in cues if not may_have_cues(" ".join(cue))] == []
    assert not may_have_cues("Samples of blood from patients with asthma were also kept for a year.")


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("There is a LACK\nOF ", N),
        ("the slack of ", AFFIRMED),
        ("a lack of signs of ", AFFIRMED),
        ("(-) ", N),
        ("The patient has a cough, neg ", N),
        ("She was treated for an ER neg ", AFFIRMED),
        ("ER(-) ", AFFIRMED),
        ("Admitted with ?", U),
        ("Why ? ", AFFIRMED),
        ("His sister's ", F),
        ("Her brothers’ ", F),
        ("The patient's ", AFFIRMED),
        ("", AFFIRMED),
    ],
)
def test_a_cue_that_covers_only_the_next_finding(before, expected):
    assert assertions_in(before + "fever", [(len(before), len(before) + 5)]) == [expected]
