"""UMLS::Similarity's config files. Their parser is the loader's, which builds taxonomies from them."""

from umlsim_loader.config import Config, read_config

__all__ = ["Config", "read_config"]
