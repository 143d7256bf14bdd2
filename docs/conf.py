"""Sphinx's settings for the manual's site."""

from importlib.metadata import version as installed_version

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
