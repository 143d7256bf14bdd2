"""What all the other packages need: errors, notes, paths, locks, downloads, and reading and writing files."""
