"""How often the right disease ranks first, for patients simulated from HPO's annotations."""

import numpy as np

from harness import HPO, command, seconds
from umlsim.io.sets import read_sets
from umlsim.scoring.sets import Ranker

PATIENTS, SIGNS, NOISE, VAGUE = 500, 5, 2, 0.5
WAYS = [
    ("res:ic=diseases", "bma"),
    ("lin:ic=diseases", "bma"),
    ("lin", "bma"),
    ("res:ic=diseases", "pooled"),
    ("res:ic=diseases", "simgic"),
    ("lin", "simui"),
]


def simulate(bench, hp, diseases):
    """Five of a disease's signs, each replaced by a parent half of the time, and two unrelated signs."""
    rng, every_sign = bench.rng, sorted({sign for signs in diseases.values() for sign in signs})
    eligible = sorted(id for id, signs in diseases.items() if len(set(signs)) >= SIGNS)
    for disease in bench.sample(eligible, PATIENTS):
        signs = rng.choice(sorted(set(diseases[disease])), SIGNS, replace=False).tolist()
        parents = [[c.id for c in hp.ancestors(sign) if c.steps == 1] for sign in signs]
        vague = [
            str(rng.choice(above)) if rng.random() < VAGUE else sign
            for sign, above in zip(signs, parents, strict=True)
        ]
        yield disease, vague + bench.sample(every_sign, NOISE)


def run(bench):
    hp, annotations = bench.hp, HPO / "phenotype.hpoa"
    hp.add_ic("diseases", annotations, replace=True)
    diseases = read_sets(annotations, hp._engine.lexicon.knows)
    patients, ranker = list(simulate(bench, hp, diseases)), Ranker(hp._engine, diseases, None)
    for measure, combine in WAYS:
        tops = [
            (disease, list(ranker.rank(signs, measure, combine, 10)["id"])) for disease, signs in patients
        ]
        first, in_ten = (np.mean([disease in top[:k] for disease, top in tops]) for k in (1, 10))
        print(f"{measure:18} {combine:7} right disease first: {first:.0%}; among the first ten: {in_ten:.0%}")

    work, signs = f"HPO: rank {len(diseases):,} diseases for a patient", patients[0][1]
    bench.record(f"{work}, from a mapping", "Python", seconds(lambda: hp.rank_sets(signs, diseases)))
    bench.record(f"{work}, from the file", "Python", seconds(lambda: hp.rank_sets(signs, annotations)))
    path = bench.scratch / "patients.csv"
    path.write_text(
        "patient,sign\n"
        + "".join(f"p{n},{sign}\n" for n, (_, some) in enumerate(patients[:100]) for sign in some)
    )
    bench.record(
        f"{work}, 100 patients",
        "Command",
        seconds(lambda: command("sets", path, "--against", annotations, "-t", "hp"), 1),
        100,
    )
