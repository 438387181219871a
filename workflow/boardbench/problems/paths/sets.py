"""Instance sets of a user's problem."""

from collections.abc import Mapping
from typing import Annotated, Any

from boardbench.config.fields import ConfigModel, Many, Positive, Seed, Text, parsed
from boardbench.config.source import ConfigError, at
from boardbench.contract import InstanceInfo, Listing, SetContents, SetReader
from boardbench.problems.generated import generated_set
from boardsearch.base.errors import InputError
from boardsearch.core.problem import Problem
from boardsearch.core.registry import find_in


def _state_text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError('write a state as one string, like "2 0 1"')
    return value


class CustomSet(ConfigModel):
    """States that are listed, or from a generator: by default the plug-in's first."""

    generator: Text | None = None
    states: Many[Annotated[str, parsed(_state_text)]] | None = None
    size: Positive | None = None
    sizes: Many[Positive] = ()
    count: Positive = 1
    seed: Seed | None = None


def _read(problem: Problem, given: Mapping[str, Any], seed: int) -> SetContents:
    if "states" in given:
        return _listed(problem, CustomSet.parse(given))
    known = problem.generators
    if not known:
        raise InputError(f"{problem.name} has no generator; declare one, or list some `states`")
    from_plugins = [name for name in known if known[name].plugin_digest]
    default = from_plugins[0] if from_plugins else next(iter(known))
    with at("generator"):
        generator = find_in(known, "generator", str(given.get("generator", default)))
    config = CustomSet.parse(given, others=[parameter.name for parameter in generator.parameters])
    sizes = set(config.sizes)
    if config.size:
        sizes.add(config.size)
    if not sizes:
        raise InputError("the key 'sizes' is missing")
    with at("sizes"):
        solved = [problem.definition.solved(size) for size in sorted(sizes)]
    if config.seed is not None:
        seed = config.seed
    return generated_set(generator, solved, given, config.count, seed)


def _listed(problem: Problem, config: CustomSet) -> SetContents:
    if misplaced := config.model_fields_set - {"states", "size"}:
        raise ConfigError((min(misplaced),), "this does not apply to states, which takes only size")
    numbered = []
    for index, state in enumerate(config.states or ()):
        with at("states", index):
            numbered.append((problem.definition.parse(state, config.size), str(index + 1)))
    numbered.sort(key=lambda pair: pair[0].identity)  # so that reordering the list changes no job
    instances, names = zip(*numbered, strict=True)
    return SetContents(Listing(instances, list(map(InstanceInfo, names))))


SETS = SetReader(_read, {})
