"""`boardbench init`."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from boardbench.cli.pinning import requirements
from boardbench.cli.schema import schema_text
from boardbench.cli.studies import DEFAULT_CONFIGS
from boardbench.study import shipped
from boardsearch.base.errors import InputError

_STARTER = Path(__file__).parent.parent / "starter"
_CONFIG = "config.yaml"
_SCHEMA = "config.schema.json"
_OPTIONAL = (".gitignore", "README.md", "requirements.txt", _SCHEMA)  # a folder may have its own


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Start a study in a folder, with the config that is there, if any. Nothing is overwritten."""
    own_config = _config_in(folder)
    targets = {folder / name: text for name, text in sorted(_files(own_config).items())}
    kept = [path for path in targets if path.name in _OPTIONAL and os.path.lexists(path)]
    in_the_way = [path for path in targets if os.path.lexists(path) and path not in kept]
    in_the_way += {parent for path in targets for parent in path.parents if parent.is_file()}
    if in_the_way:
        raise InputError(
            "nothing was written, because of what is there already: "
            f"{', '.join(map(str, in_the_way))}. Move that away, or choose another folder"
        )
    for path, text in targets.items():
        if path in kept:
            print(f"Kept your own {path}")
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        print(f"Wrote {path}")
    if own_config:
        print(f"Kept your own {folder / own_config}, which the Snakefile runs")
        if b"yaml-language-server" not in (folder / own_config).read_bytes():
            print("\nFor an editor to complete and check its keys, make this its first line:")
            print(f"# yaml-language-server: $schema={_SCHEMA}")
    print(f"\nNext, in {folder.absolute()}:")
    print(f"  boardbench plan{_argument_for(own_config)}")
    print("  snakemake --cores 8")


def _argument_for(config: Path | None) -> str:
    """What a command needs after it to find the config: nothing, if that is in a usual place."""
    return "" if config in (None, *DEFAULT_CONFIGS) else f" {shlex.quote(str(config))}"


def _config_in(folder: Path) -> Path | None:
    """The config that a folder has, relative to the folder: in a usual place, or its only one."""
    for path in DEFAULT_CONFIGS:
        if (folder / path).is_file():
            return path
    others = [
        file.name
        for file in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")])
        if file.is_file() and re.search(rb"(?m)^\W*instance_sets\b", file.read_bytes())
    ]
    if len(others) > 1:
        raise InputError(
            f"nothing was written, because {folder} has several configs: {', '.join(others)}. "
            f"Rename the one that the Snakefile should run to {_CONFIG}"
        )
    return Path(others[0]) if others else None


def _files(own_config: Path | None) -> dict[Path, str]:
    """The text of each file of a new study."""
    sources = {Path(file.name): file for file in _STARTER.iterdir() if file.is_file()}
    # The file is shipped without its dot, or git would apply it to boardbench's own repository.
    sources[Path(".gitignore")] = sources.pop(Path("gitignore"))
    for profile in shipped("profiles").glob("*/config.yaml"):
        sources[profile.relative_to(shipped(""))] = profile
    files = {name: file.read_text(encoding="utf-8") for name, file in sources.items()}
    files[Path("requirements.txt")] = requirements()
    config = own_config or Path(_CONFIG)
    files[config.with_name(_SCHEMA)] = schema_text()
    if own_config:
        del files[Path(_CONFIG)]
        del files[Path("my_heuristics.py")]  # only the starter's config uses it
        literal = json.dumps(str(config), ensure_ascii=False)
        files[Path("Snakefile")] = files[Path("Snakefile")].replace(f'"{_CONFIG}"', literal)
        readme = files[Path("README.md")].replace(_CONFIG, str(config))
        report = "boardbench report"
        files[Path("README.md")] = readme.replace(report, report + _argument_for(config))
    return files
