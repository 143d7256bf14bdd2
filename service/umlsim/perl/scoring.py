"""One run of `umls-similarity`, from its flags to its lines."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.client.database import Database
from umlsim.client.perl import PerlLookup
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.columns import concepts, refuse, sample
from umlsim.io.header import is_number
from umlsim.io.reading import PAIRS, read_list
from umlsim.io.roles import assign
from umlsim.io.table import read_table
from umlsim.perl.differences import differences
from umlsim.perl.flags import Flags
from umlsim.perl.output import TEXT, Printer
from umlsim.perl.registering import chosen_measure, chosen_taxonomy, config_of, with_options
from umlsim_common.errors import InputError
from umlsim_common.progress import note


def lines(db: Database, flags: Flags, pair: Sequence[str]) -> Iterator[str]:
    """The standard output, in chunks. All input errors are raised before the first chunk."""
    measure = chosen_measure(flags)
    config = config_of(flags)
    taxonomy = chosen_taxonomy(db, flags, config)
    texts = (_read(taxonomy, flags) if "infile" in flags else _texts(pair)).dictionary_encode()
    spelled = with_options(taxonomy, measure, flags, config)
    made_from = taxonomy.provenance(spelled)
    (spelled_out,) = made_from["measures"]
    if "t" not in flags:
        release = f"{made_from['vocabulary']} {made_from['version']}"
        note(f"Scoring by {spelled_out} on the taxonomy {taxonomy.name!r} of {release}.")
    for difference in differences(measure.name, set(spelled_out.split(":")), flags):
        note(difference)

    lookup = PerlLookup(taxonomy, texts.dictionary, spelled, config)
    printer = Printer(taxonomy, texts.dictionary, lookup, int(flags.get("precision", 4)))
    positions = texts.indices.to_numpy()
    if "matrix" in flags:
        yield from printer.matrix(positions)
    else:
        first, second = np.split(positions, 2)
        yield from printer.pairs(first, second, "allsenses" in flags, "info" in flags)
    lookup.report()
    if printer.scored < printer.total:
        note(f"Scored {printer.scored:,} of {printer.total:,} pairs. The others show -1.")


def _texts(words: Sequence[str]) -> pa.Array:
    # An argument that is not UTF-8 holds surrogates, which Arrow refuses.
    return pa.array([word.encode(errors="replace") for word in words], TEXT)


def _read(taxonomy: Taxonomy, flags: Flags) -> pa.Array:
    """A matrix's items; or the first of every pair, and then the second."""
    if "matrix" in flags:
        texts = _texts(read_list(flags["infile"], taxonomy.knows))
    else:
        table = read_table(flags["infile"], known=taxonomy.knows)
        sides = [table[name] for name in _pair_columns(table, taxonomy)]
        for side, other in sides, sides[::-1]:
            refuse(side, (other == "").to_numpy(), "stands alone. Write each line as A<>B.")
        texts = pa.concat_arrays([concepts(side) for side in sides])
    if not len(texts):
        raise InputError(f"{flags['infile']} has a header but no concepts.")
    return texts


def _pair_columns(table: pd.DataFrame, taxonomy: Taxonomy) -> list[str]:
    """The first two, as in the Perl, unless the first holds ratings or numbers the rows."""
    if len(table.columns) < 2:
        raise InputError(f"{table.attrs['source']} has no pairs. Write each line as A<>B, or add --matrix.")
    if len(table.columns) == 2:
        return list(table.columns)
    numeric = all(map(is_number, sample(table.iloc[:, 0])))
    names = assign(table, PAIRS, taxonomy.knows).names["concept"] if numeric else list(table.columns[:2])
    note(f"Using only the fields {names[0]} and {names[1]} of each line.")
    return names
