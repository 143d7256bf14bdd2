"""Working through files of documents. `build.py` describes how a corpus is counted."""
