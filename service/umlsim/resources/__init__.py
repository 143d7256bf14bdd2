"""What measures read besides the taxonomy: information content, corpora, glosses and vectors."""
