"""What a user's program can rely on, as a set of facts that a later version may only add to.

Run as a script, it prints the facts of the command line and the Python API that it is run with.
"""

import inspect
import json
from dataclasses import fields

from typer.main import get_command

import homepager
from homepager.cli import app


def command_facts():
    for name, command in get_command(app).commands.items():
        for position, each in enumerate(command.params):
            if each.param_type_name == "argument":
                yield f"{name}: argument {position} takes {each.nargs}"
            else:
                takes = "no value" if each.is_flag else "a value"
                for flag in (*each.opts, *each.secondary_opts):
                    yield f"{name} {flag}: {takes}, default {each.default}, variable {each.envvar}"
            for choice in getattr(each.type, "choices", ()):
                yield f"{name} {each.opts[0]} {choice}"
        yield f"{name} requires {[each.name for each in command.params if each.required]}"


def python_facts():
    yield from (f"homepager.{name}" for name in homepager.__all__ if getattr(homepager, name))
    for kind in (homepager.Row, homepager.Event):
        yield from (f"{kind.__name__}.{field.name}" for field in fields(kind))
        yield f"{kind.__name__} requires {_required(kind)}"
    for name, method in inspect.getmembers(homepager.Collection, inspect.isfunction):
        yield f"Collection.{name} requires {_required(method)}"
        for position, each in enumerate(inspect.signature(method).parameters.values()):
            place = "keyword" if each.kind is each.KEYWORD_ONLY else position
            yield f"Collection.{name} argument {place}: {each.replace(annotation=each.empty)}"


def _required(function):
    given = inspect.signature(function).parameters.values()
    return [each.name for each in given if each.default is each.empty]


def json_facts(value, path):
    """Each field's path and kind of value."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield f"{path}.{name}"
            yield from json_facts(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from json_facts(inner, f"{path}[]")
    elif value is not None:
        yield f"{path} is {'number' if type(value) in (int, float) else type(value).__name__}"


def output_facts(succeed, collection, corpus, known):
    """Of each command that prints JSON. `succeed` runs one."""
    target = ["--precision", 0.9, "--recall", 0.9, "--folds", 2, "--features", "outline"]
    site = json.loads(succeed("export", "-d", collection).stdout.splitlines()[0])["site"]
    commands = {
        "status": ["status", "--json"],
        "export": ["export", "--verdict", "all"],
        "feed": ["export", "--cursor", 0],
        "jsonld": ["export", "--format", "jsonld"],
        "documents": ["documents", site, "--json"],
        "audit": ["audit", "--json"],
        "known": ["audit", "--known", known, "--json"],
        "evaluate": ["evaluate", corpus, *target, "--json"],
        "keywords": ["keywords", corpus, "--json"],
    }
    for name, command in commands.items():
        text = succeed(*command, "-d", collection).stdout
        for each in text.splitlines() if name in ("export", "feed") else [text]:
            yield from json_facts(json.loads(each), name)


if __name__ == "__main__":
    print(*command_facts(), *python_facts(), sep="\n")
