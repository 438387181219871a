"""The user's settings for reading tile files, and how messages write them."""

from dataclasses import dataclass

from boardsearch.tiles.instance import Shape

LAYOUTS = ("auto", "boards", "positions", "start_goal")
# A setting's name and value, as each kind of user writes them.
IN_PYTHON = "{}={!r}"
IN_CONFIG = "`{}: {}`"
ON_COMMAND_LINE = "--{} {}"


@dataclass(frozen=True)
class Settings:
    """The arguments of `read`, checked. None means that the user did not say."""

    size: Shape | None
    goal: str | None
    cost: str | None
    layout: str
    column: str | None
    header: str | None
    spelling: str

    def spell(self, name: str, value: str | int) -> str:
        """A setting, as this user would write it."""
        return self.spelling.format(name, value)

    def how_to_skip(self, line: int) -> str:
        """Advice on how to leave out a line that is not meant to be read."""
        return f"to leave it out, put # before it or give {self.spell('skip', line)}"
