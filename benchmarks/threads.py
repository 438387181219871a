"""Two threads against one, beside what the machine gives two unrelated searches."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import alternate, checked, driver, published, row, skipped
from boardsearch.queens import parse


def _rows(work, problem, algorithm, instance):
    def search(threads):
        result = checked(driver(problem, algorithm, threads=threads), instance)
        return result.iterations, result.wall_seconds

    def side_by_side(_):
        with ThreadPoolExecutor(2) as pool:
            iterations, seconds = zip(*pool.map(search, [1, 1]), strict=True)
        return sum(iterations), sum(seconds) / 2

    found = alternate(
        [instance], 5, one=lambda _: search(1), two=lambda _: search(2), apart=side_by_side
    )
    rate = {name: iterations / seconds for name, (iterations, seconds) in found.items()}
    yield row(f"{work}, one thread", found["one"][1], "s")
    yield row("two threads, iterations/s", rate["two"] / rate["one"], "× one", at_least=1.8)
    yield row("two unrelated searches at once", rate["apart"] / rate["one"], "× one")


def threads():
    yield from _rows("`fast_count`, n = 18", "queens", "fast_count", parse(18, "count"))
    if korf := published("korf100", [88]):
        yield from _rows("`idastar_batched`, Korf's 88", "tiles", "idastar_batched", *korf)
    else:
        yield skipped("`idastar_batched` on two threads")
