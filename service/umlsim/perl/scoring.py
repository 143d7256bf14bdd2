"""One run of `umls-similarity`, from its flags to its lines."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.database import Database
from umlsim.files.columns import concepts, refuse, sample
from umlsim.files.header import is_number
from umlsim.files.reading import PAIRS, read_list
from umlsim.files.roles import assign
from umlsim.files.table import read_table
from umlsim.lookup.texts import as_texts
from umlsim.measures.registry import Measure
from umlsim.perl.differences import differences
from umlsim.perl.flags import Flags
from umlsim.perl.output import Printer
from umlsim.perl.registering import chosen_measure, chosen_taxonomy, config_of, with_options
from umlsim.perl.terms import within_sources
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.senses import with_free_text
from umlsim.snapshot.view import View
from umlsim_cypher.errors import InputError
from umlsim_cypher.progress import note
from umlsim_loader.config import Config, Selection


def lines(db: Database, flags: Flags, pair: Sequence[str]) -> Iterator[str]:
    """Standard output, in parts. Every refusal comes before the first."""
    measure, config = chosen_measure(flags), config_of(flags)
    taxonomy = chosen_taxonomy(db, flags, config)
    texts = (_read(taxonomy.view, flags) if "infile" in flags else as_texts(pair)).dictionary_encode()
    spelled = with_options(taxonomy, measure, flags, config)
    view = taxonomy.view
    scorer = view.scorer(spelled)
    if "t" not in flags:
        version = view.vocabulary.entry.details["version"]
        note(f"Scoring by {scorer.spelled_out} on the {view.entry} of {view.vocabulary.name} {version}.")
    for difference in differences(measure.name, set(scorer.spelled_out.split(":")), flags):
        note(difference)

    items = view.lexicon.senses(texts.dictionary, every_sense=True)
    if view.vocabulary.entry.details["format"] == "umls" and (sources := _sources(view, measure, config)):
        items = within_sources(view, items, sources)
    scorer, (items,) = with_free_text(scorer, items)
    printer, places = Printer(view, scorer, items, int(flags.get("precision", 4))), texts.indices.to_numpy()
    if "matrix" in flags:
        yield from printer.matrix(places)
    else:
        first, second = np.split(places, 2)
        yield from printer.pairs(first, second, "allsenses" in flags, "info" in flags)
    report(member_notes(view, scorer, items))
    if printer.scored < printer.total:
        note(f"Scored {printer.scored:,} of {printer.total:,} pairs. The others show -1.")


def _sources(view: View, measure: Measure, config: Config) -> Selection | None:
    if measure.group in ("taxonomy", "IC"):
        return Selection(tuple(view.entry.details["sources"]))
    return config.sabdef if "gloss" in measure.options else None


def _read(view: View, flags: Flags) -> pa.Array:
    """A matrix's items; or the first of every pair, and then the second."""
    if "matrix" in flags:
        texts = as_texts(read_list(flags["infile"], view.lexicon.knows))
    else:
        table = read_table(flags["infile"], known=view.lexicon.knows)
        sides = [table[name] for name in _pair_columns(table, view)]
        for side, other in sides, sides[::-1]:
            refuse(side, (other == "").to_numpy(), "stands alone. Write each line as A<>B.")
        texts = pa.concat_arrays([concepts(side) for side in sides])
    if not len(texts):
        raise InputError(f"{flags['infile']} has a header but no concepts.")
    return texts


def _pair_columns(table: pd.DataFrame, view: View) -> list[str]:
    """The first two, as in the Perl, unless the first holds ratings or numbers the rows."""
    if len(table.columns) < 2:
        raise InputError(f"{table.attrs['source']} has no pairs. Write each line as A<>B, or add --matrix.")
    if len(table.columns) == 2:
        return list(table.columns)
    numeric = all(map(is_number, sample(table.iloc[:, 0])))
    names = assign(table, PAIRS, view.lexicon.knows).names["concept"] if numeric else list(table.columns[:2])
    note(f"Using only the fields {names[0]} and {names[1]} of each line.")
    return names
