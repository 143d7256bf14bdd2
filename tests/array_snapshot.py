"""A snapshot made from arrays, for testing a measure with no server."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from umlsim.resources.information import INTRINSIC, from_counts, open_ic
from umlsim.snapshot.ancestry import Ancestry, ancestry_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import CONCEPTS
from umlsim_cypher.entry import IcEntry, VocabularyEntry


def snapshot_of(steps_up, depths, counts):
    """`steps_up[id]` has the fewest edges to each ancestor and to itself. `counts` is an IC's name too."""
    ids = sorted(steps_up)
    vocabulary = replace(
        VocabularyEntry.new("arrays"), root_number=ids.index("ROOT") if "ROOT" in ids else -1
    )
    taxonomy = replace(vocabulary.new_taxonomy("arrays"), depth=max(depths.values()))
    ics = {
        name: IcEntry(**taxonomy.child_fields(name), built_in=name in INTRINSIC)
        for name in [*INTRINSIC, "counts"]
    }
    snapshot = Snapshot(None, "arrays", [vocabulary, taxonomy, *ics.values()])
    no_lists = {column: [[]] * len(ids) for column in CONCEPTS.names}
    snapshot.vocabulary.concepts = pa.table(no_lists | {"id": ids, "name": ids}, CONCEPTS)
    links = [(ids.index(above), steps) for id in ids for above, steps in sorted(steps_up[id].items())]
    arrays = ancestry_arrays(
        snapshot.vocabulary,
        numbers=[np.arange(len(ids), dtype=np.int32)],
        depths=[np.array([depths[id] for id in ids], np.int32)],
        sizes=[np.array([len(steps_up[id]) for id in ids])],
        ancestors=[np.array([above for above, _ in links], np.int32)],
        steps=[np.array([steps for _, steps in links], np.uint16)],
    )
    for array in arrays.values():
        array.flags.writeable = False  # as when mapped from disk, so that the same compiled kernels serve
    snapshot.ancestry = ancestry = Ancestry(**arrays)
    values = {name: compute(ancestry) for name, compute in INTRINSIC.items()}
    values["counts"] = from_counts(ancestry, np.array([counts.get(id, 0) for id in ids]), smooth=False)
    for name, entry in ics.items():
        open_ic(snapshot, entry, known=values[name])
    return snapshot
