"""Sphinx's settings for the manual's site."""

from importlib.metadata import version as installed_version

from pygments.lexers.special import TextLexer

project = "umlsim"
release = installed_version("umlsim")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["tutorials/data"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
default_role = "literal"  # docstrings put names in single backticks
autodoc_typehints = "none"  # the docstrings give the types
napoleon_use_ivar = True


def setup(app):
    # Pygments has no lexer for CSV, and its Cypher lexer fails on `$parameters`.
    for language in "csv", "cypher":
        app.add_lexer(language, TextLexer)
