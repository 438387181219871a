"""Keeps track of the published files, so that old ones can be removed and no others."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from boardbench.store import format
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import replacing

_OUR_NAMES = (
    "report/*.html",
    "report/*.css",
    "report/*.js",
    "report/config.yaml",
    "tables/summary.*",
    "tables/faults.*",
    "tables/plugins.*",
    "tables/numbers.tex",
    "tables/*--*",
    "figures/*--*",
)
_NOTICE = (
    '<p class="alerts" role="alert"><b>This report is out of date.</b> '
    "The config or the code has changed since it was made.</p>"
)


def refuse_links(layout: Layout) -> None:
    """Refuse a results folder in which boardbench would write through a symbolic link."""
    for path in _written_paths(layout):
        if path.is_symlink():
            raise InputError(
                f"{path} is a link to {path.readlink()}, which boardbench would overwrite; "
                "delete the link, or put a copy in its place"
            )


def _written_paths(layout: Layout) -> Iterator[Path]:
    """The folders and existing files that boardbench may write. A folder precedes its contents."""
    for folder in layout.report_folders:
        yield folder
        if folder.is_dir():
            yield from (file for file in folder.iterdir() if any(map(file.match, _OUR_NAMES)))
    for folder in (layout.page.parent, layout.work, layout.solutions_folder, layout.backups):
        yield folder
        for parent, folders, files in os.walk(folder):
            yield from (Path(parent, name) for name in (*folders, *files))


def refuse_foreign_files(layout: Layout) -> None:
    """Refuse a folder that boardbench has never used, if it might overwrite a file there."""
    if _is_ours(layout):
        return
    alike = [file for pattern in _OUR_NAMES for file in layout.root.glob(pattern)]
    for file in (*layout.result_files, *alike):
        if file.exists():
            raise InputError(
                f"{file} was not written by boardbench, and could be replaced; "
                "move it, or set `results` to another folder"
            )


def _is_ours(layout: Layout) -> bool:
    if layout.shards.is_dir():
        return True
    with suppress(InputError):
        return format.fact(format.open_file(layout.runs), "format_version") is not None
    return False


def _manifest(path: Path) -> Mapping[str, str | None]:
    """The files that a manifest lists, with their checksums: None until the report is complete."""
    try:
        names = msgspec.json.decode(path.read_bytes(), type=list[str] | dict[str, str])
    except (OSError, msgspec.DecodeError):
        return {}
    return dict.fromkeys(names) if isinstance(names, list) else names


def _published(layout: Layout) -> set[Path]:
    """The files that the manifests list.

    Someone else may have written the manifests, so only paths that a report could write count.
    """
    listed = {layout.root / name for path in layout.manifests for name in _manifest(path)}
    return {path for path in listed if _may_be_published(path, layout)}


def _may_be_published(path: Path, layout: Layout) -> bool:
    if path != layout.findings and not any(map(path.is_relative_to, layout.report_folders)):
        return False
    # The real path differs from the direct one if there is a `..` or a link on the way to the file.
    direct = layout.root.resolve() / path.parent.relative_to(layout.root)
    return os.path.realpath(path.parent) == str(direct) and not path.is_dir()


def is_published(layout: Layout) -> bool:
    """Whether a whole report is there, each file as it was written."""
    first, second = map(_manifest, layout.manifests)
    if not first or first != second or len(first) != len(_published(layout)):
        return False
    for name, recorded in first.items():
        path = layout.root / name
        if not path.is_file() or checksum(path) != recorded:
            return False
    return True


def withdraw(layout: Layout) -> None:
    """Remove the pages, figures and tables that boardbench last wrote here."""
    files = _published(layout)
    if not files:
        return
    for file in (layout.page, *files, *layout.manifests):
        file.unlink(missing_ok=True)
    for folder in sorted({file.parent for file in files}, reverse=True):
        with suppress(OSError):  # the folder still contains someone else's files
            folder.rmdir()


def announce(layout: Layout, names: list[str]) -> None:
    """Record the files that are about to be written, so that a failed report can be removed."""
    _write(layout.manifests[0], names)


def confirm(layout: Layout, names: Iterable[str]) -> None:
    """Record the files of a finished report, with their checksums."""
    files = {name: layout.root / name for name in names}
    checksums = {name: checksum(file) for name, file in files.items() if file.exists()}
    for path in layout.manifests:
        if path.parent.is_dir():
            _write(path, checksums)


def disown(layout: Layout) -> None:
    """Record that the report is not that of the stored config, so a workflow draws it again."""
    layout.manifests[1].unlink(missing_ok=True)


def _write(path: Path, manifest: object) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1))


def mark_outdated(layout: Layout, outdated: bool) -> None:
    """Add or remove each page's out-of-date notice. File times are kept, for Snakemake's sake."""
    if not (layout.page.exists() and _is_ours(layout)):
        return
    refuse_links(layout)
    for path in {layout.page, *_published(layout)}:
        if path.suffix != ".html" or path.is_symlink() or not path.exists():
            continue
        page = path.read_text(encoding="utf-8")
        dates = path.stat()
        if (_NOTICE in page) != outdated:
            page = page.replace(_NOTICE, "")
            if outdated:
                page = page.replace("<body>", f"<body>{_NOTICE}", 1)
            with replacing(path) as draft:
                draft.write_text(page, "utf-8")
                os.utime(draft, ns=(dates.st_atime_ns, dates.st_mtime_ns))
