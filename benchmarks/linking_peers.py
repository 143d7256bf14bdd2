"""Runs in the peers' own environment: links texts to the given terms by Gilda and by a trigram search."""

import pickle
import sys
import time
from pathlib import Path

import numpy as np


def gilda_linker(terms, ids):
    from gilda import Grounder, Term
    from gilda.process import normalize

    rows = zip(terms["text"], terms["concept"].tolist(), terms["is_name"].tolist(), strict=True)
    grounder = Grounder(
        [
            Term(
                normalize(text),
                text,
                "MESH",
                str(concept),
                ids[concept],
                "name" if is_name else "synonym",
                "mesh",
            )
            for text, concept, is_name in rows
            if normalize(text).strip()
        ]
    )

    def link(texts, allowed):
        found = ([int(match.term.id) for match in grounder.ground(text)] for text in texts)
        return [next((ids[concept] for concept in some if allowed[concept]), None) for some in found]

    return link


def trigram_linker(terms, ids):
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    by_trigram = vectorizer.fit_transform(terms["text"]).T.tocsr()

    def link(texts, allowed):
        usable = allowed[terms["concept"]]
        found = []
        for first in range(0, len(texts), 100):
            cosines = vectorizer.transform(texts[first : first + 100]) @ by_trigram
            for start, end in zip(cosines.indptr, cosines.indptr[1:], strict=False):
                columns = cosines.indices[start:end]
                scores = cosines.data[start:end] * usable[columns]
                found.append(ids[terms["concept"][columns[scores.argmax()]]] if scores.any() else None)
        return found

    return link


def main(path):
    terms, ids, jobs = pickle.loads(path.read_bytes())
    answers = {}
    for peer, make in ("Gilda", gilda_linker), ("trigrams", trigram_linker):
        link = make(terms, ids)
        for name, (texts, allowed) in jobs.items():
            start = time.perf_counter()
            found = link(texts, allowed)
            answers[peer, name] = time.perf_counter() - start, dict(zip(texts, found, strict=True))
    path.write_bytes(pickle.dumps(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
