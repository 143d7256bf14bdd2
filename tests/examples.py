"""Running the examples of the manual and of the docstrings."""

import doctest

import pandas as pd


def run_examples(text, names, title):
    """Run doctest's `>>>` lines and compare their output. `...` matches anything, and spacing is free."""
    test = doctest.DocTestParser().get_doctest(text, names, title, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    with pd.option_context("display.width", 200, "display.max_columns", 30):
        result = runner.run(test, out=report.append)
    assert not result.failed, "".join(report)
    assert any(not example.options.get(doctest.SKIP) for example in test.examples), "no example was run"
