"""Counts solutions by joining the top half of the board to the bottom half.

Once the columns of the top half are chosen, the bottom has the rest, and the two can clash only on
the diagonals that cross the middle. So each half's placements are listed once, as the crossing
diagonals that they take, and the solutions are the pairs that share none. An odd board's middle
queen is chosen with the columns. Of the choices that mirror or flip into each other, one is
counted. The idea of joining parts, and of matching them by transposed bits, follows Evgeny Kluev's
N-Queens-Count-Sol.

Why it is fast:
- The placements of a half are not searched for. They too are joined, from two bands of rows whose
  placements are listed beforehand.
- A group of 512 top halves is transposed into a bit vector for each diagonal. A bottom half is cut
  into six chunks, and a table gives the top halves that fit each value of each chunk. Six look-ups
  then match a bottom half against the whole group.
- Both lists are sorted by the busiest diagonals. If all 512 top halves take one of those diagonals,
  the bottom halves that take it too are skipped in a block.
"""

import math
from typing import NamedTuple

import numpy as np

from boardsearch.core.result import EXHAUSTED, ITERATIONS, PAUSED, SOLUTIONS
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.jit.intrinsics import VECTOR_WORDS, count_common_bits, count_ones
from boardsearch.queens.counting.ranges import LAST, NEXT, WEIGHT, RangeWorker
from boardsearch.runtime.run import Run
from boardsearch.runtime.threads import unshared

JOINED_SIZES = range(4, 23)  # above these, a half's diagonals do not fit in a word

_GROUP = 64 * VECTOR_WORDS  # top halves that are matched at once
_CHUNKS = 6
_KEY_BITS = 6  # the diagonals that the lists are sorted by: three in each direction
_KEYS = 2**_KEY_BITS
_PIECE = 2**20  # placements that are sorted between two checks of the limits
# More slots of a worker's state.
_NEXT_TOP = WEIGHT + 1  # the first top half of the next group
_OWED = WEIGHT + 2  # iterations that are done but not yet counted
_TOP, _BOTTOM = range(2)


class Bands(NamedTuple):
    """Every placement of a half's rows near the middle (inner), and of its other rows (outer).

    A placement is the mask of its diagonals. The diagonals that run one way come first, ending
    with those that cross the middle. The others follow, starting with those that cross it.
    """

    n: int
    crossing: int  # how many diagonals of each direction cross the middle
    first_crossing: int  # the bit of the first crossing diagonal
    inner_rows: int
    inner: Array
    inner_start: Array  # [mask of columns]: where the placements on those columns start
    outer: Array
    outer_start: Array


class JoinArrays(NamedTuple):
    """One thread's state."""

    state: Array
    unsorted: Array
    halves: Array  # [top or bottom, index]
    key_start: Array  # [top or bottom, key]: where the halves with that key start
    free: Array  # [diagonal, word], flat: the top halves of the group that leave it free
    table: Array  # [chunk, value, word], flat: the top halves that leave the value's diagonals free


def list_bands(n: int, run: Run) -> Bands:
    """The bands of a board."""
    half, odd = divmod(n, 2)
    crossing = n - 1 - odd
    first_crossing = half + odd
    inner_rows = half // 2
    col = np.arange(n, dtype=np.uint64)

    def band(rows: range) -> tuple[Array, Array]:
        columns, diagonals = np.zeros((2, 1), np.uint64)
        for row in rows:  # counted outwards from the middle
            # [column]: the bits of that square's two diagonals
            squares = (1 << (half - row - 1) | 1 << (first_crossing + crossing + row)) << col
            run.require(32 * n * len(columns))
            pieces = []
            for c in range(n):
                clashes = (columns & (1 << c)) | (diagonals & squares[c])
                free = np.flatnonzero(clashes == 0)
                pieces.append((columns[free] | 1 << c, diagonals[free] | squares[c]))
                run.check()
            columns, diagonals = map(np.concatenate, zip(*pieces, strict=True))
        return _by_columns(columns.view(np.int64), diagonals.view(np.int64), n, run)

    inner = band(range(inner_rows))
    outer = band(range(inner_rows, half))
    return Bands(n, crossing, first_crossing, inner_rows, *inner, *outer)


def _by_columns(columns: Array, diagonals: Array, n: int, run: Run) -> tuple[Array, Array]:
    """A counting sort, in pieces so that a limit can stop it. See `Bands` for what it returns."""
    start = np.bincount(columns + 1, minlength=2**n + 1).cumsum(dtype=np.int32)
    ordered = np.empty_like(diagonals)
    place = start.copy()
    for first in range(0, len(columns), _PIECE):
        run.check()
        _scatter(columns[first : first + _PIECE], diagonals[first:], place, ordered)
    return ordered, start


@kernel
def _scatter(columns: Array, diagonals: Array, place: Array, ordered: Array) -> None:
    for index in range(len(columns)):
        ordered[place[columns[index]]] = diagonals[index]
        place[columns[index]] += 1


class HalfJoiner(RangeWorker):
    """A worker over a range of choices. A choice is the middle queen's column, then the top's."""

    def __init__(self, bands: Bands, is_first: bool, run: Run) -> None:
        n = bands.n
        room = math.factorial(bands.n // 2) + 1
        self._bands = bands
        self._state = unshared(5)
        if is_first:  # the other workers start with no choices, and take some over later
            middle_columns = n if n % 2 else 1
            self._state[LAST] = middle_columns * 2**n
        self._arrays = JoinArrays(
            self._state,
            run.zeros(room, np.int64, lazy=True),
            run.zeros((2, room), np.int64, lazy=True),
            unshared(2, _KEYS + 2),
            unshared(_GROUP),
            unshared(_CHUNKS * 256 * VECTOR_WORDS),
        )

    def advance(self, counters: Array, stop: int, cap: int) -> int:
        return int(_advance(self._bands, self._arrays, counters, stop, cap))


@kernel
def _advance(bands: Bands, arrays: JoinArrays, counters: Array, stop: int, cap: int) -> int:
    """An iteration is a half that is listed, or matched against a group.

    Iterations are done many at a time, and then counted as far as `cap` allows.
    """
    state = arrays.state
    while counters[ITERATIONS] < stop:
        if state[_OWED]:
            paid = min(state[_OWED], cap - counters[ITERATIONS])
            counters[ITERATIONS] += paid
            state[_OWED] -= paid
        elif state[_NEXT_TOP] < arrays.key_start[_TOP, _KEYS]:
            found, state[_OWED] = _match_group(bands, arrays, state[_NEXT_TOP])
            counters[SOLUTIONS] += state[WEIGHT] * found
            state[_NEXT_TOP] += _GROUP
        elif state[NEXT] < state[LAST]:
            _begin_choice(bands, arrays, state[NEXT])
            state[NEXT] += 1
        else:
            state[WEIGHT] = 0
            return EXHAUSTED
    return PAUSED


@inlined
def _begin_choice(bands: Bands, arrays: JoinArrays, choice: int) -> None:
    """List both halves, unless the choice is illegal or not the least of its family.

    A family is the choices that mirror or flip into each other.
    """
    n = bands.n
    state = arrays.state
    top = choice & (1 << n) - 1
    middle = (n & 1) << (choice >> n)
    if count_ones(top) != n // 2 or top & middle:
        return
    bottom = (1 << n) - 1 ^ top ^ middle
    mirrored = _mirrored(middle, n)
    family = (middle, bottom), (mirrored, _mirrored(top, n)), (mirrored, _mirrored(bottom, n))
    unchanged = 1
    for image in family:
        if image < (middle, top):
            return
        unchanged += image == (middle, top)
    state[WEIGHT] = 4 // unchanged
    state[_NEXT_TOP] = 0
    # The middle queen's diagonals, laid out as in `Bands`. In an end column it has only one.
    leftward = middle & (2 << bands.crossing) - 1
    rightward = middle >> 1 << bands.crossing + 1
    attacked = (leftward | rightward) << bands.first_crossing - 1
    for side, columns in ((_TOP, top), (_BOTTOM, bottom)):
        count = _list_half(bands, columns, attacked, arrays.unsorted)
        _sort_half(bands, arrays, side, count, attacked)
        state[_OWED] += count


@inlined
def _mirrored(columns: int, n: int) -> int:
    image = 0
    for col in range(n):
        image |= (columns >> col & 1) << n - 1 - col
    return image


@inlined
def _list_half(bands: Bands, columns: int, attacked: int, listed: Array) -> int:
    """Join the bands, for each way of sharing out the columns between them."""
    count = unsigned(0)
    inner = columns
    while inner:
        if count_ones(inner) == bands.inner_rows:
            outer = columns ^ inner
            partners = bands.outer[bands.outer_start[outer] : bands.outer_start[outer + 1]]
            for near in bands.inner[bands.inner_start[inner] : bands.inner_start[inner + 1]]:
                if near & attacked:
                    continue
                taken = near | attacked
                for index in range(len(partners)):  # every pair is written, to spare a branch
                    listed[count] = taken | partners[index]
                    count += unsigned(taken & partners[index] == 0)
        inner = inner - 1 & columns
    return signed(count)


@inlined
def _key(bands: Bands, crossing: int) -> int:
    """A half's sort key: its bits for the crossing diagonals nearest the centre."""
    first = bands.crossing // 2 - 1
    mask = (1 << _KEY_BITS // 2) - 1
    low = crossing >> first & mask
    high = crossing >> bands.crossing + first & mask
    return low | high << _KEY_BITS // 2


@inlined
def _sort_half(bands: Bands, arrays: JoinArrays, side: int, count: int, attacked: int) -> None:
    """Keep each half's crossing diagonals, and sort them by key."""
    unsorted = arrays.unsorted
    halves = arrays.halves[side]
    start = arrays.key_start[side]
    width = bands.crossing
    for index in range(count):
        crossing = (unsorted[index] ^ attacked) >> bands.first_crossing
        one = crossing & (1 << width) - 1
        other = crossing >> width & (1 << width) - 1
        # The bottom is the top upside down, so its two directions trade places.
        unsorted[index] = one | other << width if side == _TOP else other | one << width
    for key in range(len(start)):
        start[key] = 0
    for index in range(count):
        start[unsigned(_key(bands, unsorted[index]) + 2)] += 1
    for key in range(1, len(start)):
        start[key] += start[key - 1]
    for index in range(count):
        place = unsigned(_key(bands, unsorted[index]) + 1)
        halves[unsigned(start[place])] = unsorted[index]
        start[place] += 1
    bits = _chunk_bits(bands)
    for index in range(count):  # a byte for each chunk, which is quicker to read
        spread = 0
        for chunk in range(_CHUNKS):
            spread |= (halves[index] >> chunk * bits & (1 << bits) - 1) << 8 * chunk
        halves[index] = spread


@inlined
def _chunk_bits(bands: Bands) -> int:
    return -(-2 * bands.crossing // _CHUNKS)


@inlined
def _match_group(bands: Bands, arrays: JoinArrays, first: int) -> tuple[int, int]:
    """The solutions with a group of top halves, and how many bottom halves were tried."""
    tops = arrays.halves[_TOP, first : min(first + _GROUP, arrays.key_start[_TOP, _KEYS])]
    start = arrays.key_start[_TOP]
    common = -1
    for key in range(_KEYS):
        if max(start[key], first) < min(start[key + 1], first + _GROUP):
            common &= key
    _fill_table(tops, arrays.free, _chunk_bits(bands), arrays.table)
    start = arrays.key_start[_BOTTOM]
    found = 0
    tried = 0
    for key in range(_KEYS):
        if key & common:
            continue
        bottoms = arrays.halves[_BOTTOM, start[key] : start[key + 1]]
        for index in range(len(bottoms)):
            half = bottoms[index]
            rows = (
                _row(half, 0),
                _row(half, 1),
                _row(half, 2),
                _row(half, 3),
                _row(half, 4),
                _row(half, 5),
            )
            found += count_common_bits(arrays.table, rows)
        tried += len(bottoms)
    return found, tried


@inlined
def _row(half: int, chunk: int) -> int:
    """Where the table's row for one chunk of a half starts."""
    return (256 * chunk + (half >> 8 * chunk & 255)) * VECTOR_WORDS


@inlined
def _fill_table(tops: Array, free: Array, bits: int, table: Array) -> None:
    """Fill the `table` of `JoinArrays` for a group of top halves."""
    for index in range(len(tops)):
        free[index] = ~tops[index]
    for index in range(len(tops), _GROUP):
        free[index] = 0
    _transpose(free)
    for chunk in range(_CHUNKS):
        rows = table[_row(0, chunk) :]
        for word in range(VECTOR_WORDS):  # no half has the top bit, so it marks those that exist
            rows[word] = free[_GROUP - VECTOR_WORDS + word]
        for bit in range(bits):
            diagonal = free[(8 * chunk + bit) * VECTOR_WORDS :]
            known = VECTOR_WORDS << bit
            with_it = rows[known:]
            for row in range(0, known, VECTOR_WORDS):
                for word in range(VECTOR_WORDS):
                    with_it[unsigned(row + word)] = rows[unsigned(row + word)] & diagonal[word]


@inlined
def _transpose(words: Array) -> None:
    """Transpose interleaved 64 × 64 matrices of bits, by swapping ever smaller blocks."""
    size = 32
    mask = (1 << 32) - 1
    while size:
        span = size * VECTOR_WORDS
        for first in range(0, _GROUP, 2 * span):
            upper = words[first : first + span]
            lower = words[first + span :]
            for word in range(span):
                swapped = (upper[word] >> size ^ lower[word]) & mask
                upper[word] ^= swapped << size
                lower[word] ^= swapped
        size >>= 1
        mask ^= mask << size
