"""An algorithm's source, for a lesson to show."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from gametree.errors import GametreeError, brief


@dataclass(frozen=True)
class Source:
    text: str

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.text}\n```"

    def __repr__(self) -> str:
        return self.text


def source(*functions: Callable[..., object]) -> Source:
    """Return the code of the functions, as it is run."""
    try:
        return Source(
            "\n\n\n".join(textwrap.dedent(inspect.getsource(f)).rstrip() for f in functions)
        )
    except (OSError, TypeError):
        raise GametreeError(
            f"Python has no source for {brief(functions)}. Pass a function, such as gt.minimax."
        ) from None
