"""Finds the cause of a mistake in the arguments of a problem's command, and says how to mend it.

The words of the command line are sorted into clauses, each an option with its value and the loose
words that follow. An unknown option is explained by the problem's names, and a loose word by the
metavar of the option before it.
"""

import difflib
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boardsearch.base.errors import InputError
from boardsearch.core.components import Parameter
from boardsearch.core.problem import Problem, built_in_problems

# A negative number, or a board that starts with - or -1 for its blank, is no option.
_OPTION = re.compile(r"[-–—]{1,2}[A-Za-z]")
_NUMBERS = re.compile(r"[\d\s_xX*.,;/()\[\]“”‘’-]+")  # noqa: RUF001
_FILE = re.compile(r"[^=]*\w\.[A-Za-z]{2,}")
_ARGUMENT_NAMES = ("board", "state", "start", "size", "n", "instance")
_FLAG_VALUES = ("true", "false", "yes", "no", "on", "off")
# By metavar: what stands between the two parts of such a value.
_TWO_PARTS = {"RxC": "x", "N|RxC": "x", "ROW,COL": ",", "KEY=VALUE": "=", "TIME": "", "SIZE": ""}
_LISTS = ("LINES", "NAMES")  # have commas between their parts
_HAVE_SPACES = ("STATE", "GOAL", "TEXT", '"ROW,COL ..."')


@dataclass
class _Clause:
    """An option, its value, and the loose words after it. The first clause has no option."""

    name: str = ""
    option: Any = None  # Typer's
    value: str | None = None
    loose: list[str] = field(default_factory=list)


def check_problem_is_first(command: str, words: Sequence[str]) -> None:
    """Refuse an option or an instance in the place of the problem's name."""
    if words and words[0] != "--help" and not re.fullmatch(r"[A-Za-z]\w*", words[0]):
        raise InputError(
            f"the problem's name comes first, before {shlex.quote(words[0])}: write "
            f"`{command} PROBLEM …`, with one of {', '.join(built_in_problems())}, or a plug-in's"
        )


def checked_arguments(words: Sequence[str], params: Sequence[Any], problem: Problem) -> list[str]:
    """The words of a command, so ordered that Typer takes no negative number for an option."""
    options = {name: param for param in params for name in param.opts if name.startswith("--")}
    arguments = [param for param in params if param.param_type_name == "argument"]
    clauses = _clauses(words, options, problem)
    loose = [word for clause in clauses for word in clause.loose]
    if any(clause.name == "--file" and _is_glob(clause) for clause in clauses):
        raise InputError("--file takes one file or glob; put a glob in quotes, as in '*.txt'")
    if len(loose) > len(arguments):
        raise _too_many_words(clauses, arguments, options, problem)
    if loose and _FILE.fullmatch(loose[0]):
        raise InputError(f"a file needs its option; write --file {shlex.quote(loose[0])}")
    ordered = []
    for clause in clauses:
        if clause.name == "--param":
            _check_param(str(clause.value), options, problem)
        if clause.name:
            ordered.append(clause.name if clause.value is None else f"{clause.name}={clause.value}")
    return [*ordered, "--", *loose]


def _clauses(words: Sequence[str], options: Mapping[str, Any], problem: Problem) -> list[_Clause]:
    clauses = [_Clause()]
    waiting = list(words)
    while waiting:
        word = waiting.pop(0)
        if word == "--":
            clauses.append(_Clause(loose=waiting))
            break
        if not _OPTION.match(word):
            clauses[-1].loose.append(word)
            continue
        name, equals, attached = word.partition("=")
        value = attached if equals else None
        following = waiting[0] if waiting and not _OPTION.match(waiting[0]) else None
        if name not in options:
            raise _unknown_option(name, value or following, options, problem)
        option = options[name]
        if option.is_flag and (equals or following in _FLAG_VALUES):
            raise InputError(f"{name} takes no value; write it alone, or leave it out")
        if not option.is_flag and not equals:
            if not waiting or waiting[0].partition("=")[0] in options:
                raise InputError(f"{name} needs a value: write {name} {option.metavar or 'N'}")
            value = waiting.pop(0)
        clauses.append(_Clause(name, option, value))
    return clauses


def _needed_option(word: str, options: Mapping[str, Any], problem: Problem) -> str | None:
    """A bare word after its option, if the word is an algorithm, a heuristic or a listed choice."""
    for name, option in options.items():
        choices: Collection[str] = ()
        if name == "--algorithm":
            choices = problem.algorithms
        elif name == "--heuristic":
            choices = problem.heuristics
        elif "|" in (option.metavar or ""):
            choices = option.metavar.split("|")
        if word in choices:
            return f"{name} {word}"
    return None


def _unknown_option(
    name: str, value: str | None, options: Mapping[str, Any], problem: Problem
) -> InputError:
    bare = name.lstrip("-–—")
    spelled = "--" + bare.lower().replace("_", "-")
    if spelled in options:
        return InputError(f"there is no option {name}; write {spelled}")
    key = bare.replace("-", "_")
    parameters = problem.solver_parameters if "--param" in options else {}
    if key in parameters:
        setting = _setting(key, parameters[key], value)
        return InputError(f"{key} is a solver's parameter, not an option; write {setting}")
    if mend := _needed_option(key, options, problem):
        return InputError(f"there is no option {name}; write {mend}")
    if key in _ARGUMENT_NAMES and "--file" in options:  # the commands that take an instance
        return InputError(
            f"there is no option {name}; write the {key} straight after {problem.name}"
        )

    mends = {option.removeprefix("--").replace("-", "_"): option for option in options}
    mends |= {known: _setting(known, one, value) for known, one in parameters.items()}
    begun = [
        known for known in mends if len(key) > 2 and known.startswith(key) and "." not in known
    ]
    if close := begun[:3] or difflib.get_close_matches(key, mends, n=1, cutoff=0.75):
        meant = " or ".join(mends[known] for known in close)
        return InputError(f"there is no option {name}; did you mean {meant}?")
    return InputError(f"this command has no option {name}; it has {', '.join(options)} and --help")


def _setting(key: str, parameter: Parameter, value: str | None) -> str:
    """The --param that sets a parameter to the word that followed it."""
    if isinstance(parameter.default, bool) and value not in _FLAG_VALUES:
        value = "true"
    return "--param " + shlex.quote(f"{key}={value or 'VALUE'}")


def _check_param(pair: str, options: Mapping[str, Any], problem: Problem) -> None:
    """Refuse an option that is given as a parameter."""
    key, _, value = pair.partition("=")
    name = "--" + key.replace("_", "-")
    if name in options and key not in problem.solver_parameters:
        mend = name if options[name].is_flag else f"{name} {shlex.quote(value)}"
        raise InputError(f"{key} is an option, not a solver's parameter; write {mend}")


def _too_many_words(
    clauses: Sequence[_Clause],
    arguments: Sequence[Any],
    options: Mapping[str, Any],
    problem: Problem,
) -> InputError:
    """The error for the first loose words that are not the command's one argument."""
    loose = [word for clause in clauses for word in clause.loose]
    for word in loose:
        if mend := _needed_option(word, options, problem):
            return InputError(f"{word} needs its option; write {mend}")
    has_argument = not arguments
    for clause in clauses:
        if not clause.loose:
            continue
        if clause.value is not None and (
            error := _split_value(clause, has_argument, options, problem)
        ):
            return error
        for word in clause.loose:
            if "--param" in options and re.match(r"[A-Za-z][\w.]*=", word):
                return InputError(f"{word} needs its option; write --param {shlex.quote(word)}")
        surplus = clause.loose if has_argument else clause.loose[1:]
        is_whole = has_argument or " " in clause.loose[0].strip()
        if surplus and not is_whole and (error := _split_argument(clause.loose, arguments[0])):
            return error
        if surplus:
            lacks_solution = "--solution" in options.keys() - {one.name for one in clauses}
            text = shlex.quote(" ".join(surplus))
            if lacks_solution:
                return InputError(f"the solution needs its option; write --solution {text}")
            return InputError(f"{text} is left over; leave it out, or put its option before it")
        has_argument = True
    raise AssertionError("some clause has a surplus word")


def _split_value(
    clause: _Clause, has_argument: bool, options: Mapping[str, Any], problem: Problem
) -> InputError | None:
    """The error if a clause's loose words are the rest of its value, which the shell has split.

    Until the command has its argument, the loose words may be that argument.
    """
    name = clause.name
    metavar = clause.option.metavar
    first = str(clause.value)
    parts = [first, *clause.loose]
    joiner = _TWO_PARTS.get(metavar)
    is_first_part = re.fullmatch(r"[\d.]+[x,]?|[A-Za-z][\w.]*=?", first)  # a number or a key
    if joiner is not None and is_first_part:
        pieces = [piece for part in parts if (piece := part.strip(joiner))]
        if len(pieces) == 2 or (len(pieces) == 3 and not has_argument):
            mend = shlex.quote(joiner.join(pieces[:2]))
            return InputError(f"{name} takes one word; write {name} {mend}")
    if clause.option.multiple and (_is_glob(clause) or "=" in parts[1]):
        repeated = " ".join(f"{name} {shlex.quote(part)}" for part in parts[:2])
        return InputError(f"{name} takes one value, and may be repeated; write {repeated}")
    if metavar == "NAME" and (named := _needed_option("_".join(parts), options, problem)):
        return InputError(f"a name is one word; write {named}")
    if metavar in _LISTS and has_argument:
        mend = shlex.quote(",".join(part.strip(",") for part in parts))
        return InputError(f"{name} takes one word; write {name} {mend}")
    is_begun = (metavar == "TEXT" or _NUMBERS.fullmatch(first)) and " " not in first
    if metavar in _HAVE_SPACES and (has_argument or is_begun):
        # If the last word is a whole state in quotes, it is the argument.
        pieces = parts if has_argument else [part for part in parts if " " not in part]
        return InputError(
            f"the value of {name} has spaces, so it needs quotes; "
            f"write {name} {shlex.quote(' '.join(pieces))}"
        )
    return None


def _split_argument(parts: Sequence[str], argument: Any) -> InputError | None:
    """The error if some loose words are one instance, which the shell has split."""
    if not all(_NUMBERS.fullmatch(part) for part in parts):
        return None
    if argument.metavar is None:  # a board or a state
        quoted = shlex.quote(" ".join(parts).strip("“”‘’"))  # noqa: RUF001
        return InputError(
            f"the {argument.name} has spaces, so it needs straight quotes; write {quoted}"
        )
    sides = [side for part in parts if (side := part.strip("xX"))]
    if len(sides) == 2 and argument.metavar in _TWO_PARTS:
        return InputError(f"the size is one word; write {shlex.quote('x'.join(sides))}")
    if len(sides) == 2 and sides[0] == sides[1]:
        return InputError(f"the size is one number; write {sides[0]}")
    return None


def _is_glob(clause: _Clause) -> bool:
    """Whether a file follows an option's file, as when the shell has expanded a glob."""
    return bool(clause.loose and _FILE.fullmatch(clause.loose[0]))
