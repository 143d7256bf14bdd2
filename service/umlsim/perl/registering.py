"""Turning flags into a taxonomy and a measure. A file is registered on first use, named by its hash."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from umlsim.client.aliases import ResourceKind
from umlsim.client.database import Database
from umlsim.client.measures import ParsedMeasure, parse_measure
from umlsim.client.perl import perl_taxonomy
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.config import Config, read_config
from umlsim.perl.flags import Flags
from umlsim_common.errors import InputError, NameInUse
from umlsim_common.locations import expanded
from umlsim_common.progress import note

INTRINSIC = ("sanchez", "seco")
OPTION_OF = {
    **dict.fromkeys(["icfrequency", "icpropagation", "intrinsic"], "ic"),
    **dict.fromkeys(["stoplist", "compoundfile", "stem"], "gloss"),
    "vectormatrix": "matrix",
    "original": "distance",
}
"""The option of a measure that each flag sets."""


def chosen_measure(flags: Flags) -> ParsedMeasure:
    """The measure, once it is sure that every flag fits it."""
    measure = parse_measure(flags.get("measure", "path"))
    for flag, option in OPTION_OF.items():
        if flag in flags and option not in measure.takes:
            raise InputError(f"--{flag} does not apply to the measure {measure.name}.")
        if flag in flags and option in measure.options:
            raise InputError(f"--{flag} and the measure's own option {option} cannot go together.")
    if flags.get("intrinsic", "seco").lower() not in INTRINSIC:
        raise InputError(f"--intrinsic takes {' or '.join(INTRINSIC)}.")
    if "undirected" in flags and "realtime" in flags:
        if measure.name not in ("path", "upath"):
            raise InputError(f"--undirected with --realtime is supported for path, not for {measure.name}.")
        return replace(parse_measure("upath"), options=measure.options)
    return measure


def config_of(flags: Flags) -> Config:
    return read_config(flags["config"]) if "config" in flags else Config()


def _hashed_name(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            if part.exists() and not part.is_file():
                raise InputError(f"{part} is read more than once, so it must be an ordinary file.")
            with part.open("rb") as file:
                part = hashlib.file_digest(file, "sha256").digest()
        digest.update(repr(part).encode())
    return f"perl_{digest.hexdigest()[:10]}"


def _path(flags: Flags, flag: str) -> Path | None:
    return expanded(flags[flag]) if flag in flags else None


def chosen_taxonomy(db: Database, flags: Flags, config: Config) -> Taxonomy:
    has_hierarchy = bool(config.sab or config.rel or config.rela)
    if "taxonomy" in flags:
        if has_hierarchy:
            raise InputError("--taxonomy and a config file's SAB, REL or RELA cannot go together.")
        return db.taxonomy(flags["taxonomy"])
    vocabulary = flags.get("database")
    if vocabulary is not None and vocabulary not in set(db.vocabularies()["name"]):
        vocabulary = db.taxonomy().provenance()["vocabulary"]
        note(f"No effect of --database: no vocabulary has that name, so {vocabulary!r} is used.")
    return perl_taxonomy(db, flags["config"] if has_hierarchy else None, vocabulary)


def _registered(taxonomy: Taxonomy, kind: ResourceKind, name: str, add: Callable[[str], None]) -> str:
    if name not in set(taxonomy.registered(kind)["name"]):
        with suppress(NameInUse):
            add(name)
    return name


def with_options(taxonomy: Taxonomy, measure: ParsedMeasure, flags: Flags, config: Config) -> str:
    """The measure as umlsim spells it, with the files that the flags name registered."""
    options = dict(measure.options)
    if "original" in flags:
        options["distance"] = ""
    if "intrinsic" in flags:
        options["ic"] = flags["intrinsic"].lower()
    if counts := _path(flags, "icfrequency") or _path(flags, "icpropagation"):
        smooth = "smooth" in flags
        options["ic"] = _registered(
            taxonomy,
            "ic",
            _hashed_name(counts, smooth),
            lambda name: taxonomy.add_ic(name, counts, smooth=smooth),
        )
    if (matrix := _path(flags, "vectormatrix")) and (index := _path(flags, "vectorindex")):
        options["matrix"] = _registered(
            taxonomy,
            "matrix",
            _hashed_name(matrix, index),
            lambda name: taxonomy.add_matrix(name, matrix, index),
        )
    if "gloss" in measure.takes and "gloss" not in options:
        from_corpus = "matrix" in measure.takes and "matrix" not in options
        options |= _gloss_option(taxonomy, flags, config, from_corpus)
    elif config.sabdef or config.reldef or config.reladef:
        note("No effect of the config file's SABDEF, RELDEF and RELADEF on this measure.")
    return ":".join([measure.name, *(f"{key}={value}" if value else key for key, value in options.items())])


def _gloss_option(taxonomy: Taxonomy, flags: Flags, config: Config, from_corpus: bool) -> dict[str, str]:
    """The gloss option. The Perl defaults to every item and no stop list, but a gloss that is used with a
    corpus must be tokenised as the corpus was.
    """
    keys = config.sabdef, config.reldef, config.reladef
    stoplist = _path(flags, "stoplist")
    compounds = _path(flags, "compoundfile")
    stem = "stem" in flags
    if from_corpus and not any([*keys, stoplist, compounds, stem]):
        return {}
    stops = stoplist or ("default" if from_corpus else "none")
    file, items = (flags["config"], None) if any(keys) else (None, "UMLS_ALL")

    def add(name: str) -> None:
        taxonomy.add_gloss(name, config=file, items=items, stoplist=stops, compounds=compounds, stem=stem)

    return {"gloss": _registered(taxonomy, "gloss", _hashed_name(keys, stops, compounds, stem), add)}
