"""What every result that has a picture can do with it."""

import os
from abc import ABC, abstractmethod

from umlsim.io.destination import destination
from umlsim_common.locations import expanded


class Drawable(ABC):
    """It draws itself in a notebook, and saves as a picture."""

    @abstractmethod
    def draw(self, format: str = "svg") -> bytes:
        """The picture as svg, png or pdf."""

    def _repr_svg_(self) -> str:
        return self.draw().decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture, in the format of the file's suffix."""
        output = expanded(path)
        picture = self.draw(output.suffix[1:])
        with destination(output) as file:
            file.write(picture)
