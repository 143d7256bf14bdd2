"""Embeddings: vectors for concepts and words in one space, and for any text from those.

`opening` chooses the vectors and caches them. `training` learns them from `features`, and `space` holds them.
Free text gets its vector from `composing`, or from a neural encoder in `models`. The cosine is taken in
`umlsim.measures.embedding.scorer`.
"""
