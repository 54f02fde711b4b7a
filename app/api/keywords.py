"""The keywords that many public functions share: how to read, and what to count."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

from verbmotif.loaders.reading import ReadKeywords, ReadOptions
from verbmotif.motifs.settings import CountKeywords, CountSettings

P = ParamSpec("P")
T = TypeVar("T")

_DEFAULTS = {field.name: field.default for group in (ReadOptions, CountSettings) for field in fields(group)}


class BatchKeywords(ReadKeywords, CountKeywords):
    pass


def split_keywords(keywords: Mapping[str, Any]) -> tuple[CountSettings, ReadOptions]:
    counting = {name: value for name, value in keywords.items() if name in CountKeywords.__annotations__}
    return CountSettings(**counting), ReadOptions(
        **{name: keywords[name] for name in keywords.keys() - counting}
    )


def spelled_out(function: Callable[P, T]) -> Callable[P, T]:
    """Editors read `**keywords: Unpack[...]`. This names them for `help` and notebooks too, and refuses others."""
    *own, rest = inspect.signature(function).parameters.values()
    shared = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=_DEFAULTS[name], annotation=kind)
        for name, kind in get_args(rest.annotation)[0].__annotations__.items()
    ]
    signature = inspect.signature(function).replace(parameters=own + shared)

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        for name in keywords.keys() - signature.parameters.keys():
            raise TypeError(f"{function.__qualname__}() got an unexpected keyword argument {name!r}")
        return function(*arguments, **keywords)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked
