"""The flags of umls-similarity.pl: which are used, which only noted, and which refused."""

import re
from collections.abc import Collection, Sequence

from umlsim_common.errors import InputError

Flags = dict[str, str]
"""The flags given, by full name. One that takes no value has the empty string."""

USED = {
    "measure M": "Any of `umlsim measures`. [default: path]",
    "infile FILE": "Lines of A<>B, or with --matrix one concept to a line.",
    "matrix": "Score all against all.",
    "config FILE": "SAB, REL and RELA choose the hierarchy; SABDEF, RELDEF and RELADEF the glosses.",
    "precision N": "Decimals. [default: 4]",
    "allsenses": "A line for each combination of senses.",
    "original": "The distance form of cdist, nam, zhong, sanchez or jcn.",
    "undirected": "With --realtime, path may turn more than once, as upath does.",
    "info": "Add a line after a pair with an unknown term.",
    "icfrequency FILE": "Counts for the information content.",
    "smooth": "Add one to each of those counts.",
    "icpropagation FILE": "Propagated probabilities for the information content.",
    "intrinsic NAME": "sanchez or seco.",
    "vectormatrix FILE": "The word matrix of the vector measure.",
    "vectorindex FILE": "Its index.",
    "stoplist FILE": "Words to leave out of glosses.",
    "compoundfile FILE": "Words to join in glosses.",
    "stem": "Stem the glosses.",
    "database NAME": "The loaded vocabulary of this name. [default: that of the default taxonomy]",
    "taxonomy NAME": "A taxonomy of umlsim's, in place of SAB and REL.",
    "uri URI": "An outside Neo4j. [default: UMLSIM_URI, or the managed one]",
    "t": "Do not print the settings.",
    "version": "Print the version.",
    "help": "Print this.",
}
NOTED = {
    **dict.fromkeys(
        ["username X", "password X", "hostname X", "socket X", "port X"], "the data is in Neo4j, not MySQL"
    ),
    **dict.fromkeys(["forcerun", "realtime", "verbose"], "there is always an index, built without asking"),
    **dict.fromkeys(["getcache X", "loadcache X"], "scores are not cached; see `umlsim score --store`"),
    **dict.fromkeys(["debug", "debugfile X"], "`umlsim explain` shows how a score was made"),
}
REFUSED = {
    **dict.fromkeys(["dictfile X", "doubledef X"], "glosses come from the vocabulary alone"),
    "defraw": "glosses are always lower-cased and split into words",
    "st": "semantic types have no information content here",
    "weighted": "upath counts edges, not turns",
}
NEEDS = {
    "matrix": "infile",
    "smooth": "icfrequency",
    "vectormatrix": "vectorindex",
    "vectorindex": "vectormatrix",
}
MUTUALLY_EXCLUSIVE = [
    ("icfrequency", "icpropagation", "intrinsic"),
    ("matrix", "allsenses"),
    ("matrix", "info"),
    ("database", "taxonomy"),
]


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {flag.split()[0]: text for flag, text in table.items()}


def usage() -> str:
    return "\n".join(
        [
            "Usage: umls-similarity [OPTIONS] A B",
            "       umls-similarity [OPTIONS] --infile FILE [--matrix]",
            "\n  The flags and output of UMLS::Similarity's umls-similarity.pl, with umlsim's scores.\n",
            *(f"  --{flag:20}{text}" for flag, text in USED.items()),
            f"\nWithout effect: {', '.join(f'--{name}' for name in _by_name(NOTED))}.",
            f"Refused: {', '.join(f'--{name}' for name in _by_name(REFUSED))}.",
        ]
    )


def parse_flags(arguments: Sequence[str]) -> tuple[Flags, list[str]]:
    """The flags and the concepts. As in Perl, a flag may have one dash, any case, and be abbreviated."""
    takes_value = {flag.split()[0]: " " in flag for flag in USED | NOTED | REFUSED}
    flags: Flags = {}
    concepts = []
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            concepts += list(rest)
        elif not re.match("--?[A-Za-z]", word):
            concepts.append(word)
        else:
            typed, equals, value = word.lstrip("-").partition("=")
            name = _full_name(typed.lower(), takes_value)
            flags[name] = next(rest, "") if takes_value[name] and not equals else value
            if bool(flags[name]) != takes_value[name] and name not in _by_name(NOTED):
                raise InputError(f"--{name} {'needs a' if takes_value[name] else 'takes no'} value.")
    return flags, concepts


def _full_name(typed: str, names: Collection[str]) -> str:
    """Expand an abbreviated flag. An error never shows the flag's value, which may be a password."""
    typed = {"h": "help"}.get(typed, typed)
    matches = [typed] if typed in names else [name for name in names if name.startswith(typed)]
    if len(matches) > 1:
        raise InputError(f"--{typed} could be {' or '.join(f'--{name}' for name in matches)}.")
    if not matches:
        raise InputError(f"There is no flag --{typed}. See --help.")
    return matches[0]


def check_flags(flags: Flags, concepts: Sequence[str]) -> None:
    """Refuse what cannot be done with any measure."""
    for name, reason in _by_name(REFUSED).items():
        if name in flags:
            raise InputError(f"--{name} is not supported: {reason}.")
    if len(concepts) != (0 if "infile" in flags else 2):
        raise InputError("Give two concepts, or --infile FILE. Put quotes round a term of several words.")
    if not re.fullmatch(r"[0-9]{1,2}", flags.get("precision", "4")):
        raise InputError("--precision takes a whole number from 0 to 99.")
    for name, needed in NEEDS.items():
        if name in flags and needed not in flags:
            raise InputError(f"--{name} needs --{needed}.")
    for group in MUTUALLY_EXCLUSIVE:
        if len(given := [name for name in group if name in flags]) > 1:
            raise InputError(f"--{given[0]} and --{given[1]} cannot go together.")


def idle_flags(flags: Flags) -> list[str]:
    """What to say about the flags that have no effect."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in _by_name(NOTED).items():
        if name in flags and not (name == "realtime" and "undirected" in flags):
            by_reason.setdefault(reason, []).append(f"--{name}")
    if "undirected" in flags and "realtime" not in flags:
        by_reason["as in the Perl, it needs --realtime; or use --measure upath"] = ["--undirected"]
    return [f"No effect of {', '.join(names)}: {reason}." for reason, names in by_reason.items()]
