"""A collection's sets and members as tables."""

import numpy as np
import pandas as pd

from umlsim.arrays.frames import frame_of
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import Notes


def members_frame(engine: Engine, sets: Collection) -> pd.DataFrame:
    """A row for each set and member. An empty set, and a member that names no single concept, have a note."""
    codes = sets.senses.codes
    notes = Notes(len(codes))
    notes.add_remarks(sets.senses)
    columns = {
        "set": sets.ids.take(sets.set_of),
        "set_name": sets.names.take(sets.set_of),
        "id": engine.vocabulary.ids_of(codes),
        "name": engine.vocabulary.names_of(codes),
        "frequency": np.array(sets.frequency),
        "excluded": np.array(sets.excluded),
        "note": notes.column(),
    }
    frame = frame_of(columns, engine.provenance([]))
    empty = np.setdiff1d(np.arange(len(sets)), sets.set_of)
    if not len(empty):
        return frame
    blanks = pd.DataFrame(
        {"set": sets.ids.take(empty).to_pylist(), "set_name": sets.names.take(empty).to_pylist()}
    ).assign(excluded=False, note="the set has no member")
    blanks = blanks.reindex(columns=frame.columns).astype(frame.dtypes)
    order = np.argsort(np.concatenate([sets.set_of, empty]), kind="stable")
    listed = pd.concat([frame, blanks]).iloc[order].reset_index(drop=True)
    listed.attrs = frame.attrs
    return listed
