"""A user's corrections of links. Each applies to every entry with the same normalised words."""

from collections.abc import Mapping, Sequence

from umlsim.arrays.strings import as_text, as_texts
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.entries import TextEntry, read_entries
from umlsim.text.lexicon import open_lexicon
from umlsim.text.normalise import normal_forms, read_words
from umlsim_common.errors import InputError

NO_MATCH = frozenset({"", "-", "none", "no match"})
"""What a person writes for an entry that means no concept."""
HOW = "correction"


class Corrections:
    def __init__(self, vocabulary: Vocabulary, given: Mapping[str, object]) -> None:
        texts = [as_text(text) for text in given]
        concepts = [
            _concept(vocabulary, *pair) for pair in zip(texts, map(as_text, given.values()), strict=True)
        ]
        self._by_words: dict[str, int] = {}
        for text, key, concept in zip(texts, _keys(texts), concepts, strict=True):
            if self._by_words.setdefault(key, concept) != concept:
                raise InputError(f"{text!r} is corrected to two different concepts. Keep one correction.")
        # Correcting "h/o MS" corrects "MS" too, unless other corrections disagree.
        findings: dict[str, set[int]] = {}
        for key, concept in zip(
            _keys([one.text for one in read_entries(vocabulary, texts)]), concepts, strict=True
        ):
            if key and concept >= 0:
                findings.setdefault(key, set()).add(concept)
        self._by_finding = {key: some.pop() for key, some in findings.items() if len(some) == 1}

    def applied(self, texts: Sequence[str], entries: list[TextEntry]) -> list[TextEntry]:
        if not self._by_words:
            return entries
        corrected = []
        for entry, whole, finding in zip(
            entries, _keys(texts), _keys([one.text for one in entries]), strict=True
        ):
            concept = self._by_words.get(whole, self._by_finding.get(finding))
            if concept is not None:
                entry = TextEntry(
                    "", entry.assertion, concept, HOW, "" if concept >= 0 else "corrected to no match"
                )
            corrected.append(entry)
        return corrected


def _concept(vocabulary: Vocabulary, text: str, correction: str) -> int:
    if correction.strip().lower() in NO_MATCH:
        return -1
    senses = open_lexicon(vocabulary).senses_of_one(correction)
    if senses.codes[0] < 0:
        raise InputError(
            f"The correction of {text!r} cannot be used: {senses.remark(0)}. Give an id, or 'none'."
        )
    return int(senses.codes[0])


def _keys(texts: Sequence[str]) -> list[str]:
    """Each text's words in their normal forms. A text with no word is its own key."""
    written = read_words(as_texts(texts))
    words = normal_forms(written.words).take(written.ids).to_pylist()
    bounds = written.offsets.tolist()
    return [" ".join(words[bounds[row] : bounds[row + 1]]) or text.strip() for row, text in enumerate(texts)]
