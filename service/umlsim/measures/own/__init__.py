"""Measures that users write: functions of ids, compiled formulas, and those of installed packages."""
