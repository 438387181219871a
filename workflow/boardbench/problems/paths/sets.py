"""Instance sets of a problem that `search.problem` defines."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from boardbench.config.fields import ConfigModel, Many, Positive, Seed, Text
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, SetContents, SetReader
from boardbench.problems.generated import generated_set, with_fields
from boardbench.problems.listed import file_note, first_of, not_split, quoted, written_out
from boardsearch.base.errors import InputError
from boardsearch.core.components import Generator
from boardsearch.core.problem import Problem
from boardsearch.core.registry import find_in
from boardsearch.search.defining.problem import DeclaredProblem
from boardsearch.search.defining.reading import read_instances
from boardsearch.search.defining.world import Entry

# The keys that each source of instances takes, beside the problem's options.
_KEYS = {
    "file": {"file", "first", "column", "size", "goal"},
    "states": {"states", "size", "goal"},
    "generator": {"generator", "sizes", "size", "count", "seed", "goal"},
}


StateText = Annotated[str, quoted("state")]


class PathSet(ConfigModel):
    """Instances from a `file`, from a list of `states`, or else from a generator."""

    home = "in an instance set"

    generator: Text | None = Field(default=None, description="How the instances are made.")
    file: Text | None = Field(
        default=None, description="A file of instances, or a glob of such files."
    )
    states: Annotated[Many[StateText], not_split("state")] | None = Field(
        default=None, description='Start states such as "2 0 1".'
    )
    goal: StateText | None = Field(
        default=None, description="The goal state. By default, the problem's."
    )
    first: Positive | None = Field(
        default=None, description="Take only the file's first N instances."
    )
    column: Text | None = Field(default=None, description="The file's column that has the states.")
    size: Positive | None = Field(
        default=None, description="The size, if the states do not show it."
    )
    sizes: Many[Positive] = Field(default=(), description="The sizes to generate.")
    count: Positive = Field(
        default=1, description="Instances per size, world and generator's setting."
    )
    worlds: Positive = Field(
        default=1, description="How many worlds, such as maps, the generator draws."
    )
    seed: Seed | None = Field(default=None, description="Overrides the top level's seed.")


def _read(problem: Problem, given: Mapping[str, Any], seed: int) -> SetContents:
    definition: DeclaredProblem = problem.definition
    source = next((key for key in ("file", "states") if key in given), "generator")
    generator = _generator(problem, given) if source == "generator" else None
    own_keys = [option.name for option in definition.options]
    if generator:
        own_keys += [parameter.name for parameter in generator.parameters]
    config = PathSet.parse(given, own_keys)
    keys = _KEYS[source] | ({"worlds"} if generator and generator.make_world else set())
    if misplaced := config.model_fields_set - keys:
        takes = ", ".join(sorted({*keys, *own_keys} - {source}))
        name = generator.name if generator else source
        raise ConfigError((min(misplaced),), f"this does not apply to {name}, which takes {takes}")
    options = {}
    for option in definition.options:
        if option.name in given:
            with at(option.name):
                options[option.name] = option.parse(given[option.name])
    if generator:
        own_seed = seed if config.seed is None else config.seed
        return _generated(definition, generator, config, options, given, own_seed)
    if source == "file":
        return _from_file(definition, config, options)
    return _written_out(definition, config, options)


def _generator(problem: Problem, given: Mapping[str, Any]) -> Generator:
    """The generator that a set names. The default is the problem's, or else its file's first."""
    known = problem.generators
    if not known:
        raise InputError(
            f"{problem.name} has no generator; declare one, or give a `file` or some `states`"
        )
    from_plugins = [name for name in known if known[name].plugin_digest]
    default = problem.definition.default_generator or (from_plugins or list(known))[0]
    with at("generator"):
        return find_in(known, "generator", str(given.get("generator", default)))


def _generated(
    definition: DeclaredProblem,
    generator: Generator,
    config: PathSet,
    options: Mapping[str, Any],
    given: Mapping[str, Any],
    seed: int,
) -> SetContents:
    sizes: list[int | None] = [*sorted({*config.sizes, *filter(None, [config.size])})]
    if not sizes and not options:
        raise InputError("the key 'sizes' is missing")
    with at("sizes"):
        worlds = [definition.world_of(size, options) for size in sizes or [None]]
        solved = list(map(definition.solved_in, dict.fromkeys(worlds)))
    if config.goal is None:
        return generated_set(generator, solved, given, config.count, seed, config.worlds)
    if generator.make_world:
        raise ConfigError(("goal",), f"{generator.name} draws its worlds, so no goal can be given")
    with at("goal"):
        solved = [definition.instance_of(Entry(config.goal, config.goal), one) for one in solved]
    contents = generated_set(generator, solved, given, config.count, seed)
    return with_fields(contents, goal=solved[0].goal)  # even if the generator draws goals too


def _from_file(
    definition: DeclaredProblem, config: PathSet, options: Mapping[str, Any]
) -> SetContents:
    with at("file"):
        if config.file is None:
            raise InputError("this is empty; give a file or a glob")
        reading = read_instances(
            definition, config.file, config.size, config.goal, config.column, options
        )
    records = first_of(reading.items, config.first, "instance")
    instances = [record.instance.instance for record in records]
    infos = [InstanceInfo(one.id, one.origin, one.instance.optimum) for one in records]
    return SetContents(Listing(instances, infos), [file_note(reading, config.first)])


def _written_out(
    definition: DeclaredProblem, config: PathSet, options: Mapping[str, Any]
) -> SetContents:
    if not config.states:
        raise ConfigError(("states",), "it is empty; give a value or leave the key out")
    parse = partial(definition.parse, size=config.size, goal=config.goal, **options)
    return SetContents(written_out("states", config.states, parse))


MODEL = PathSet
SETS = SetReader(_read, {})
