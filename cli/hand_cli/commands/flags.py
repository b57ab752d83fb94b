"""Flags that several commands share, gathered into the values that they describe."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec.structs import replace
from typer import Argument, Option

from hand_cli import output
from hand_cli.output import WrongUsage
from hand_cli.present.presets import Preset
from hand_cli.present.words import Words
from hand_cli.settings import Settings, load_settings, setting_choice
from hand_p2p.home import default_home
from hand_p2p.rules.house import VARIANTS, Rules, make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import choose, quote, spelled

if TYPE_CHECKING:
    from hand_p2p.library.library import Library


@contextmanager
def usage() -> Iterator[None]:
    """What is refused in here was typed on the command line."""
    try:
        yield
    except Refusal as refusal:
        raise WrongUsage(refusal.code, **refusal.facts) from None


@dataclass(frozen=True)
class Gathered:
    """Marks a parameter whose value is made by `make`, from the flags that `make` declares."""

    make: Callable[..., Any]


def flattened(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command as typer wants it: one parameter for each flag."""
    flags = _flags(command)

    @wraps(command)
    def run(**values: Any) -> Any:
        return _call(command, values, {})

    run.__signature__ = inspect.Signature(list(flags.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: flag.annotation for name, flag in flags.items()}
    return run


def number_flags(flat_command: Callable[..., Any]) -> set[str]:
    return {
        f"--{name.replace('_', '-')}"
        for name, annotation in flat_command.__annotations__.items()
        if getattr(annotation, "__origin__", annotation) in (int, float, int | None, float | None)
    }


def _maker(parameter: inspect.Parameter) -> Callable[..., Any] | None:
    marks = getattr(parameter.annotation, "__metadata__", ())
    return next((mark.make for mark in marks if isinstance(mark, Gathered)), None)


def _flags(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    flags: dict[str, inspect.Parameter] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        make = _maker(parameter)
        flags |= _flags(make) if make else {name: parameter.replace(kind=parameter.KEYWORD_ONLY)}
    return flags


def _call(function: Callable[..., Any], values: dict[str, Any], made: dict[object, Any]) -> Any:
    if function not in made:
        arguments = {
            name: _call(make, values, made) if (make := _maker(parameter)) else values[name]
            for name, parameter in inspect.signature(function).parameters.items()
        }
        made[function] = function(**arguments)
    return made[function]


Json = Annotated[bool, Option("--json", help="Print JSON, for scripts.")]
Lang = Annotated[str | None, Option(metavar="en|ar", help="The language.")]
_Verbose = Annotated[bool, Option("--verbose", help="Print diagnostics. They hold no secrets.")]


def _settings(lang: Lang = None, verbose: _Verbose = False) -> Settings:
    # With no handler at all, Python would print libraries' warnings and their tracebacks.
    handler = logging.StreamHandler() if verbose else logging.NullHandler()
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", handlers=[handler])
    for package in ("hand_cli", "hand_p2p"):
        logging.getLogger(package).setLevel(logging.DEBUG if verbose else logging.WARNING)
    if verbose:
        from importlib.metadata import version

        system = (version("hand-p2p"), sys.version.split()[0], sys.platform, default_home())
        logging.getLogger(__name__).info("hand-p2p %s, Python %s on %s, in %s", *system)
    with usage():
        output.LANGUAGE.set(None if lang is None else setting_choice("language", lang))
    settings = load_settings()
    language = output.LANGUAGE.get() or settings.language
    output.LANGUAGE.set(language)
    is_chosen = settings.is_language_chosen or lang is not None
    return replace(settings, language=language, is_language_chosen=is_chosen)


SettingsFlags = Annotated[Settings, Gathered(_settings)]


def _words(settings: SettingsFlags) -> Words:
    return Words(settings.language)


def rules_flag(help: str, metavar: str) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Rules")


def _preset(
    settings: SettingsFlags,
    preset: Annotated[
        str | None, rules_flag("online, gulf, or one from your settings.", "NAME")
    ] = None,
) -> Preset:
    if preset is None:
        return Preset()
    with usage():
        return Preset.read(settings.presets[choose(preset, settings.presets, "unknown_preset")])


PresetFlags = Annotated[Preset, Gathered(_preset)]


def _house(
    preset: PresetFlags,
    house: Annotated[
        list[str] | None, rules_flag("A house rule; repeat it for more.", "KEY=VALUE")
    ] = None,
) -> dict[str, object]:
    chosen = dict(preset.house)
    with usage():
        for rule in house or ():
            key, equals, value = rule.partition("=")
            if not equals:
                raise Refusal("house_needs_value", text=quote(rule))
            chosen[spelled(key)] = value
        make_rules(house=chosen)
    return chosen


HouseFlags = Annotated[dict[str, object], Gathered(_house)]  # Checked, and fit for `make_rules`.


def _rules(
    *,
    variant: Annotated[str | None, rules_flag(", ".join(VARIANTS) + ".", "NAME")] = None,
    rounds: Annotated[int | None, rules_flag("1 to 500; 5, or no limit in hareega.", "N")] = None,
    house: HouseFlags,
    preset: PresetFlags,
) -> Rules:
    rounds = preset.rounds if rounds is None else rounds
    with usage():
        return make_rules(
            (preset.variant or "classic") if variant is None else variant, house, rounds
        )


GAME_HELP = "A .handlog file, a JSON record, an id from `games`, or `last`."


def own_library() -> "Library":
    from hand_p2p.library.library import Library

    return Library(default_home())


def locate(game: str) -> Path:
    from hand_cli.saved.finding import find_game

    return find_game(own_library(), game)


def _game(game: Annotated[str, Argument(help=GAME_HELP)], _: SettingsFlags) -> Path:
    return locate(game)


WordsFlags = Annotated[Words, Gathered(_words)]
RulesFlags = Annotated[Rules, Gathered(_rules)]
GameArgument = Annotated[Path, Gathered(_game)]
