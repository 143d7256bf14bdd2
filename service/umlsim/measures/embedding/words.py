"""The words of texts and of a vocabulary's terms."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.compiled import Array, Sparse
from umlsim.lookup.texts import TEXT, as_texts, folded
from umlsim.measures.embedding.linear import binary, sparse
from umlsim.snapshot.view import View
from umlsim.text.mentions import Mentions
from umlsim.text.pipeline import Pipeline
from umlsim.text.stopwords import STOP_WORDS
from umlsim.text.tokens import Tokens

# Single letters tell terms apart, as in `hepatitis A`. The `s` is that of `Crohn's`.
_PIPELINE = Pipeline(tuple(word for word in STOP_WORDS if len(word) > 1 or word == "s"))


def tokenized(texts: Iterable[object]) -> Tokens:
    return _PIPELINE.tokenize(folded(pc.replace_substring(as_texts(texts), "_", " ")))


def stemmed(words: pa.Array) -> pa.LargeStringArray:
    import Stemmer

    return pa.array(Stemmer.Stemmer("english", 0).stemWords(words.to_pylist()), TEXT)


def bag(tokens: Tokens) -> Sparse:
    """Texts by words: one where the text has the word."""
    return binary(sparse(tokens.owners(), tokens.ids, (len(tokens), len(tokens.words))))


def all_terms(view: View) -> tuple[Array, Tokens]:
    """The concept and the words of every name and synonym. The added root has none."""
    terms = pa.concat_tables(view.vocabulary.terms())
    terms = terms.filter(pc.not_equal(terms["concept"], view.vocabulary.entry.details["rootNumber"]))
    return terms["concept"].to_numpy(), tokenized(terms["text"])


def mentioned(mentions: Mentions, texts: pa.Array, concepts: int) -> Sparse:
    """Texts by concepts: one where the text names the concept."""
    offsets, found = mentions.find(texts)
    return binary(sparse(np.repeat(np.arange(len(texts)), np.diff(offsets)), found, (len(texts), concepts)))
