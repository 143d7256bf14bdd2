"""`umls-similarity`: the command line of UMLS::Similarity, over umlsim."""
