"""The options with which a measure names its resources, as in `lin:ic=seco`."""

from collections.abc import Mapping

Options = Mapping[str, str]
"""A measure's options. A bare one, such as `distance`, has an empty value."""
