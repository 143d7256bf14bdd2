"""The public API: `Database` and `Taxonomy`."""
