"""Every error and warning that umlsim raises on purpose. Each message is one line that names the cause."""

from collections.abc import Iterable, Sequence


class UmlsimError(Exception):
    """The base of all of umlsim's errors."""


class ServerError(UmlsimError):
    """Neo4j could not be started, reached or logged in to, or it refused the work."""


class InputError(UmlsimError, ValueError):
    """A file or an argument cannot be used as it is."""


class LimitExceeded(InputError):
    """The input is past one of the stated limits."""


class NotFound(UmlsimError, LookupError):
    """Nothing of this kind has this name."""

    @classmethod
    def among(cls, kind: str, name: str, known: Iterable[str]) -> "NotFound":
        return cls(f"There is no {kind} named {name!r}. Known: {', '.join(sorted(known)) or 'none'}.")


class UnknownConcept(NotFound):
    """The text names no concept. `suggestions` holds near spellings."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        hint = f" Did you mean {', '.join(map(repr, suggestions))}?" if suggestions else ""
        super().__init__(message + hint)
        self.suggestions = list(suggestions)


class NameInUse(UmlsimError):
    """The name is taken, and replacing was not asked for."""

    @classmethod
    def by(cls, holder: object, hint: str = "") -> "NameInUse":
        return cls(f"The {holder} exists. Choose another name, or use --replace (replace=True).{hint}")


class ConsentNeeded(UmlsimError):
    """The change would delete stored runs or a user's own relationships."""


class StaleData(UmlsimError):
    """Something stored no longer matches what it was made from, or is in a newer format."""


class UmlsimWarning(UserWarning):
    """The base of all of umlsim's warnings."""


class InputWarning(UmlsimWarning):
    """Part of a file was left out, or the file was read in a way that is worth checking."""


class ScoreWarning(UmlsimWarning):
    """Some concepts got no score, or another concept was scored in their place."""
