"""The base class of results that can be drawn."""

import os
from abc import ABC, abstractmethod

from umlsim.explanation.picture.formats import save_picture


class Drawable(ABC):
    """It draws itself in a notebook, and saves as a picture."""

    @abstractmethod
    def draw(self, format: str = "svg") -> bytes:
        """The picture as svg, png or pdf."""

    def _repr_svg_(self) -> str | None:
        return self.draw().decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture.

        Parameters
        ----------
        path : str or path-like
            A file that ends in .svg, .png or .pdf.

        Examples
        --------
        >>> hp.connections("Myopia", "Astigmatism").save("why.svg")
        """
        save_picture(path, self.draw)
