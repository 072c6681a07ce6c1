"""The component's exports: `main` in script.py, and the `test_` functions in test_script.py, if there is one."""

import json
import sys
import traceback
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from importlib import import_module
from importlib.util import find_spec

import wit_world
from componentize_py_types import Err
from tabwarden import Page, wait
from wit_world import exports
from wit_world.imports import read

# A component holds only the modules that were imported while it was built.
SCRIPT = import_module("script")
TEST_MEMBERS = vars(import_module("test_script")) if find_spec("test_script") else {}
TESTS = {name: member for name, member in TEST_MEMBERS.items() if name.startswith("test_") and callable(member)}


def _on_first_tab[T](work: Callable[[Page], T]) -> T:
    try:
        return work(Page(next(tab.id for tab in wait(read.tabs()) if tab.active)))
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "tabwarden" not in frame.filename]
        places = [f"  at {frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in reversed(frames)]
        raise Err("\n".join([f"{type(error).__name__}: {error}", *places])) from error
    finally:
        # The interpreter never exits, so nothing else would flush it.
        sys.stdout.flush()


def _fields(value: object) -> dict[str, object]:
    """Links, tables and responses are dataclasses, and so may a script's own types be."""
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"the result holds a {type(value).__name__}, which JSON cannot")


class WitWorld(wit_world.WitWorld):
    def run(self, input: str) -> str:
        return _on_first_tab(lambda page: json.dumps(SCRIPT.main(page, json.loads(input)), default=_fields))


class Tests(exports.Tests):
    def names(self) -> list[str]:
        return list(TESTS)

    def run(self, name: str) -> None:
        _on_first_tab(TESTS[name])
