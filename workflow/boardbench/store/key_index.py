"""An index of the runs in each batch of a folder, so that a job opens only the batches it needs.

The index is only a cache. A batch that it lacks, as after two folders are merged, is read again.
"""

import glob
import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from boardbench.store import format
from boardbench.store.runs import KEY, batch_info, is_intact, keys_of
from boardsearch.cache.storage import replacing
from boardsearch.jit.compiling import Array

_BATCH = np.dtype([("name", "S64"), ("rows", "i8"), ("made", "i8")])


class KeyIndex:
    """The up-to-date index of one folder of stored runs. The caller must have locked the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._batches = np.empty(0, _BATCH)
        self._keys = np.empty(0, np.int64)  # the run keys of each batch in turn
        path = folder / "index.npz"  # a zip archive, whose checksums show any damage
        with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
            stored = np.load(io.BytesIO(path.read_bytes()))
            self._batches = stored["batches"]
            self._keys = stored["keys"]
        if self._update():
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez(file, batches=self._batches, keys=self._keys)

    @property
    def latest(self) -> int:
        """When the newest batch was made, or 0."""
        return int(self._batches["made"].max(initial=0))

    def batches_with(self, keys: Array) -> list[Path]:
        """The batches that have at least one of these runs."""
        batch_of_key = np.arange(len(self._batches)).repeat(self._batches["rows"])
        found = np.unique(batch_of_key[np.isin(self._keys, keys)])
        return [self._folder / name.decode() for name in self._batches["name"][found]]

    def _update(self) -> bool:
        """Drop the batches that are gone, and add the new ones. Returns whether any changed."""
        present = set(glob.glob("*.parquet", root_dir=self._folder))  # noqa: PTH207
        indexed = [name.decode() for name in self._batches["name"]]
        kept = np.array([name in present for name in indexed], bool)
        keys = [self._keys[kept.repeat(self._batches["rows"])]]
        added = []
        for name in present.difference(indexed):
            batch = self._folder / name
            if is_intact(batch):
                batch_keys = keys_of(format.read(batch, KEY))
                keys.append(batch_keys)
                added.append((name, len(batch_keys), batch_info(batch).made))
        self._batches = np.concatenate([self._batches[kept], np.array(added, _BATCH)])
        self._keys = np.concatenate(keys)
        return bool(added) or not kept.all()
