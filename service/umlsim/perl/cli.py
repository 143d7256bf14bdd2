"""The entry point of `umls-similarity`."""

import sys
from collections.abc import Sequence

from umlsim.cli.shared import command_group, database, run
from umlsim.perl.flags import check_flags, idle_flags, parse_flags, usage
from umlsim_common.progress import note

_UNPARSED = {"ignore_unknown_options": True, "allow_extra_args": True}


def command(arguments: Sequence[str]) -> None:
    flags, pair = parse_flags(arguments)
    if "help" in flags:
        print(usage())
    elif "version" in flags:
        from importlib.metadata import version

        print(f"umls-similarity, of umlsim {version('umlsim')}")
    else:
        check_flags(flags, pair)
        for idle in idle_flags(flags):
            note(idle)
        with database(flags.get("uri")) as db:
            from umlsim.io.destination import destination
            from umlsim.perl.scoring import lines

            with destination(None) as output:
                for part in lines(db, flags, pair):
                    output.write(part.encode())
                    output.flush()


def main() -> None:
    # Typer cannot parse Perl's flags. It is used only for its handling of Ctrl-C and closed pipes.
    app = command_group()
    app.command(add_help_option=False, context_settings=_UNPARSED)(lambda: command(sys.argv[1:]))
    run(app, "umls-similarity")
