"""The requirements.txt of a new study: the versions that are installed now."""

import json
import platform
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def requirements() -> str:
    """The file's text. It pins names and versions alone, so it works with any package index."""
    header = f"# The versions that this study began with, under Python {platform.python_version()}."
    pins = [f"{name}=={version}" for name, version in sorted(_dependencies().items())]
    return "\n".join([header, *_boardbench(), *pins, ""])


def _boardbench() -> list[str]:
    """The lines for boardbench itself.

    It is on no package index, so its bare name could fetch a stranger's package.
    """
    own = metadata.distribution("boardbench")
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    if clone := origin.get("vcs_info"):
        return [f"boardbench @ {clone['vcs']}+{origin['url']}@{clone['commit_id']}"]
    return [
        f"# boardbench=={own.version} was installed from a folder or a wheel. Install that too, or",
        "# add a line such as: boardbench @ git+URL@COMMIT",
    ]


def _dependencies() -> dict[str, str]:
    """The installed version of every package that boardbench needs, directly or not."""
    found: dict[str, str] = {}
    waiting = [("boardbench", "")]
    seen = set[tuple[str, str]]()
    while waiting:
        name, extra = waiting.pop()
        for needed in map(Requirement, metadata.requires(name) or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                key = canonicalize_name(needed.name)
                found[key] = metadata.version(key)
                new = {(key, wanted) for wanted in ("", *needed.extras)} - seen
                waiting += new
                seen |= new
    return found
