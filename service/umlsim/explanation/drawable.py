"""The base class of results that can be drawn."""

import os
from abc import ABC, abstractmethod

from umlsim.explanation.picture.formats import save_picture


class Drawable(ABC):
    """It draws itself in a notebook, and saves as a picture."""

    @abstractmethod
    def draw(self, format: str = "svg") -> bytes:
        """The picture as svg, png or pdf."""

    def _repr_svg_(self) -> str:
        return self.draw().decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture, in the format of the file's suffix."""
        save_picture(path, self.draw)
