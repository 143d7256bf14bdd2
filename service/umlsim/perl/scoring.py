"""One run of `umls-similarity`, from its flags to its lines."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.strings import as_texts
from umlsim.client.database import Database
from umlsim.io.columns import concepts, refuse, sample
from umlsim.io.header import is_number
from umlsim.io.reading import PAIRS, read_list
from umlsim.io.roles import assign
from umlsim.io.table import read_table
from umlsim.measures.registry import Measure
from umlsim.perl.differences import differences
from umlsim.perl.flags import Flags
from umlsim.perl.output import Printer
from umlsim.perl.registering import chosen_measure, chosen_taxonomy, config_of, with_options
from umlsim.perl.terms import within_sources
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.senses import with_free_text
from umlsim_common.errors import InputError
from umlsim_common.progress import note
from umlsim_loader.config import Config, Selection


def lines(db: Database, flags: Flags, pair: Sequence[str]) -> Iterator[str]:
    """Standard output, in parts. Every refusal comes before the first."""
    measure = chosen_measure(flags)
    config = config_of(flags)
    taxonomy = chosen_taxonomy(db, flags, config)
    texts = (_read(taxonomy._engine, flags) if "infile" in flags else as_texts(pair)).dictionary_encode()
    spelled = with_options(taxonomy, measure, flags, config)
    engine = taxonomy._engine
    scorer = engine.scorer(spelled)
    if "t" not in flags:
        version = engine.vocabulary.entry.version
        release = f"{engine.vocabulary.name} {version}"
        note(f"Scoring by {scorer.spelled_out} on the {engine.snapshot.entry} of {release}.")
    for difference in differences(measure.name, set(scorer.spelled_out.split(":")), flags):
        note(difference)

    items = engine.lexicon.senses(texts.dictionary, every_sense=True)
    if engine.vocabulary.entry.is_metathesaurus and (sources := _sources(engine, measure, config)):
        items = within_sources(engine, items, sources)
    scorer, (items,) = with_free_text(scorer, items)
    printer = Printer(engine, scorer, items, int(flags.get("precision", 4)))
    places = texts.indices.to_numpy()
    if "matrix" in flags:
        yield from printer.matrix(places)
    else:
        first, second = np.split(places, 2)
        yield from printer.pairs(first, second, "allsenses" in flags, "info" in flags)
    report(member_notes(engine, scorer, items))
    if printer.scored < printer.total:
        note(f"Scored {printer.scored:,} of {printer.total:,} pairs. The others show -1.")


def _sources(engine: Engine, measure: Measure, config: Config) -> Selection | None:
    if measure.group in ("taxonomy", "IC"):
        return Selection(tuple(engine.snapshot.entry.sources))
    return config.sabdef if "gloss" in measure.options else None


def _read(engine: Engine, flags: Flags) -> pa.Array:
    """A matrix's items; or the first of every pair, and then the second."""
    if "matrix" in flags:
        texts = as_texts(read_list(flags["infile"], engine.lexicon.knows))
    else:
        table = read_table(flags["infile"], known=engine.lexicon.knows)
        sides = [table[name] for name in _pair_columns(table, engine)]
        for side, other in sides, sides[::-1]:
            refuse(side, (other == "").to_numpy(), "stands alone. Write each line as A<>B.")
        texts = pa.concat_arrays([concepts(side) for side in sides])
    if not len(texts):
        raise InputError(f"{flags['infile']} has a header but no concepts.")
    return texts


def _pair_columns(table: pd.DataFrame, engine: Engine) -> list[str]:
    """The first two, as in the Perl, unless the first holds ratings or numbers the rows."""
    if len(table.columns) < 2:
        raise InputError(f"{table.attrs['source']} has no pairs. Write each line as A<>B, or add --matrix.")
    if len(table.columns) == 2:
        return list(table.columns)
    numeric = all(map(is_number, sample(table.iloc[:, 0])))
    names = (
        assign(table, PAIRS, engine.lexicon.knows).names["concept"] if numeric else list(table.columns[:2])
    )
    note(f"Using only the fields {names[0]} and {names[1]} of each line.")
    return names
