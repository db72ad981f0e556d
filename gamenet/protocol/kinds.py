"""The installed rules, found by entry point, and how their states become bytes."""

import logging
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any, TypeAlias, get_args, get_origin

from pydantic import TypeAdapter

from gamenet.rules import Refused, Rules

Kinds: TypeAlias = Mapping[str, Rules[Any]]


@cache
def installed_rules() -> Kinds:
    """Every kind of game that is installed, by name."""
    kinds = {}
    for entry in sorted(entry_points(group="gamenet.rules"), key=lambda entry: entry.name):
        try:
            rules = entry.load()()
            state_codec(rules)
        except Exception as error:  # One broken package must not take the other games with it.
            logging.getLogger("gamenet").warning("cannot load the game %s: %r", entry.name, error)
        else:
            kinds[entry.name.lower()] = rules
    return kinds


def rules_for(kinds: Kinds, kind: str, where: str) -> Rules[Any]:
    if kind not in kinds:
        raise Refused(f"{where} has no game called {kind}; it has {', '.join(kinds) or 'none'}")
    return kinds[kind]


def state_codec(rules: Rules[Any]) -> TypeAdapter[Any]:
    return _state_codec(rules.__class__)


@cache
def _state_codec(rules: type) -> TypeAdapter[Any]:
    for cls in rules.__mro__:
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is Rules:
                return TypeAdapter(get_args(base)[0])
    raise TypeError(f"{rules.__name__} must name the type of its state, as in Rules[MyState]")
