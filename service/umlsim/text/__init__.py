"""From text to words, and to the concepts that it mentions."""
