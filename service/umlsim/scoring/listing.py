"""A collection's sets and members as tables."""

import numpy as np
import pandas as pd

from umlsim.arrays.frames import frame_of
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import Notes


def members_frame(engine: Engine, sets: Collection) -> pd.DataFrame:
    """A row for each set and member. A member that names no single concept has only a note."""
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
    return frame_of(columns, engine.provenance([]))
