"""Declaring a screen.

Each module of `screens` holds one `SCREEN`, and is named for it. The page draws it with the
`draw` of static/screens/NAME.js, and loads static/screens/NAME.css if there is one.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from record.frontends.desk import screens

# Takes the `Desk`, and perhaps a request, whose annotation says how to read it. Its result is sent
# as JSON, unless it is a `File`.
Call = Callable[..., Any]


class File(NamedTuple):
    content: bytes
    media_type: str
    # With a name, the browser saves the file under it.
    name: str = ""


class Screen(msgspec.Struct, frozen=True, kw_only=True):
    # Its name in the menu. Without one it is reached only by links.
    title: str = ""
    # The menu is in this order.
    position: int = 0
    # By name, for `call("SCREEN/NAME", request)`. Each runs alone, with the service's lock, and
    # a page's calls run in the order that it made them.
    calls: Mapping[str, Call] = {}
    # Likewise, but these wait on something else, and take the lock themselves when they need it.
    unlocked_calls: Mapping[str, Call] = {}
    # For `fileAddress("SCREEN/NAME", request)`. Each gives a `File`, and changes nothing.
    files: Mapping[str, Call] = {}
    unlocked_files: Mapping[str, Call] = {}


def all_screens() -> dict[str, Screen]:
    """By name, in the order of the menu."""
    by_name: dict[str, Screen] = {}
    for module in pkgutil.iter_modules(screens.__path__):
        by_name[module.name] = importlib.import_module(f"{screens.__name__}.{module.name}").SCREEN
    return dict(sorted(by_name.items(), key=lambda named: named[1].position))
