"""What became of each plug-in file of a study."""

from dataclasses import dataclass
from enum import StrEnum


class PluginStatus(StrEnum):
    """Whether a plug-in file could be used."""

    LOADED = "loaded"
    FAILED = "failed"
    EMPTY = "empty"  # it declares nothing


@dataclass(frozen=True)
class PluginFile:
    """A plug-in file, by its path from the working directory."""

    file: str
    status: PluginStatus
    detail: str = ""  # why it, or a solver that it declares, is not run
    printed: str = ""  # the start of what it printed while it was loaded

    @property
    def alert(self) -> str | None:
        """What the top of the report says about the file, if anything."""
        if not self.detail:
            return None
        if self.status is PluginStatus.LOADED:
            return f"The plug-in {self.file} was loaded, but {self.detail}."
        return f"The plug-in {self.file} is left out: {self.detail}."
