"""The measures. Each family's module lists its own in `MEASURES`; `registry` names the families."""
