"""Users' files, in and out, and downloads."""
