"""Two threads against one, beside what the machine gives two unrelated searches."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.harness import checked, driver, published, row, skipped
from boardsearch.queens import parse

# A shared machine drifts within a round this long, so ratios are taken round by round, of many.
ROUNDS = 9


def _rows(work, problem, algorithm, instance):
    def search(threads):
        return checked(driver(problem, algorithm, threads=threads), instance)

    def rate(*results):
        return (
            len(results) * sum(r.iterations for r in results) / sum(r.wall_seconds for r in results)
        )

    seconds = []
    together = []
    apart = []
    for _ in range(ROUNDS):
        two = search(2)
        one = search(1)
        with ThreadPoolExecutor(2) as pool:
            apart.append(rate(*pool.map(search, [1, 1])) / rate(one))
        together.append(rate(two) / rate(one))
        seconds.append(one.wall_seconds)
    spread = f"{min(together):.2f} to {max(together):.2f}"
    yield row(f"{work}, one thread", median(seconds), "s")
    yield row(f"two threads, iterations/s ({spread})", median(together), "× one", at_least=1.8)
    yield row("two unrelated searches at once", median(apart), "× one")


def threads():
    yield from _rows("`fast_count`, n = 18", "queens", "fast_count", parse(18, "count"))
    if korf := published("korf100", [88]):
        yield from _rows("`idastar_batched`, Korf's 88", "tiles", "idastar_batched", *korf)
    else:
        yield skipped("`idastar_batched` on two threads")
