"""Write tabwarden scripts in Python, in the style of Playwright's sync API.

This module only spells selectors and options: finding, waiting and retrying are the host's. Keyword options are
Playwright's, such as `timeout=5000`, and an unknown one is an error. Whatever it has no method for is in
`wit_world.imports`, and takes `Page.tab` and `Locator.selector`.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from componentize_py_types import Err
from wit_world.imports import files, model, navigate, read, types, upload
from wit_world.imports import input as user_input


class Error(Exception):
    """A failed operation. Only an `outcome` of `not-started` is safe to repeat."""

    def __init__(self, error: types.Error) -> None:
        super().__init__(error.message)
        self.code = error.code
        self.outcome = error.outcome.name.lower().replace("_", "-")


class TimeoutError(Error):
    """An operation that ran out of time."""


class Pending[T](Protocol):
    """An operation that is under way."""

    def wait(self) -> T: ...


def wait[T](operation: Pending[T]) -> T:
    """Blocks until an operation of `wit_world.imports` ends, and gives its result or raises `Error`."""
    try:
        return operation.wait()
    except Err as failure:
        raise (TimeoutError if failure.value.code == "timeout" else Error)(failure.value) from None


def read_file(path: str) -> bytes:
    """Reads a file in a folder that `--dir` grants."""
    return wait(files.read_file(path))


def write_file(path: str, content: str | bytes) -> str:
    """Writes a file in the folder that `--out` grants, and gives its full path."""
    return wait(files.write_file(path, content.encode() if isinstance(content, str) else content, []))


def _options(given: Mapping[str, object]) -> list[tuple[str, types.Value]]:
    return [(_camel_case(name), _value(value)) for name, value in given.items() if value is not None]


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.title() for word in others)


def _value(value: object) -> types.Value:
    match value:
        case bool():
            return types.Value_Flag(value)
        case int() | float():
            return types.Value_Number(float(value))
        case str():
            return types.Value_Text(value)
        case _:
            return types.Value_Json(json.dumps(value))


def _quote(text: str) -> str:
    """A script's text only ever appears quoted in a selector, so it stays text."""
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {text!r}")
    return json.dumps(text, ensure_ascii=False)


def _pattern(text: str, exact: bool) -> str:
    return _quote(text) + ("s" if exact else "i")


@dataclass(frozen=True)
class _Scope:
    """A document or some of its elements, in which others can be found."""

    tab: int
    selector: str = ""

    def locator(self, selector: str) -> Locator:
        return Locator(self.tab, f"{self.selector} >> {selector}" if self.selector else selector)

    def frame_locator(self, selector: str) -> Locator:
        return self.locator(selector).locator("enter-frame")

    def get_by_role(self, role: str, *, name: str | None = None, exact: bool = False, **states: bool | int) -> Locator:
        conditions = [f"[{state.replace('_', '-')}={json.dumps(value)}]" for state, value in states.items()]
        if name is not None:
            conditions.append(f"[name={_quote(name)}]" if exact else f"[name*={_quote(name)} i]")
        return self.locator(f"role={role}{''.join(conditions)}")

    def get_by_text(self, text: str, *, exact: bool = False) -> Locator:
        return self.locator(f"text={_pattern(text, exact)}")

    def get_by_label(self, text: str, *, exact: bool = False) -> Locator:
        return self.locator(f"label={_pattern(text, exact)}")

    def get_by_placeholder(self, text: str, *, exact: bool = False) -> Locator:
        return self.locator(f"placeholder={_pattern(text, exact)}")

    def get_by_test_id(self, test_id: str) -> Locator:
        return self.locator(f"testid={_pattern(test_id, exact=True)}")

    def screenshot(self, **options: object) -> bytes:
        return wait(read.screenshot(self.tab, self.selector, _options(options)))

    def markdown(self, **options: object) -> str:
        return wait(read.markdown(self.tab, self.selector, _options(options))).text

    def links(self, **options: object) -> list[types.Link]:
        return wait(read.links(self.tab, self.selector, _options(options)))

    def tables(self, **options: object) -> list[types.Table]:
        return wait(read.tables(self.tab, self.selector, _options(options)))

    def extract(self, schema: Mapping[str, object], **options: object) -> Any:
        """Has the user's model read the content into a value that fits a JSON Schema. It needs `--allow-model`."""
        return json.loads(wait(model.extract(self.tab, self.selector, json.dumps(schema), _options(options))))["value"]

    def _get(self, name: str, options: Mapping[str, object]) -> str | None:
        return wait(read.get(self.tab, self.selector, name, _options(options)))


class Locator(_Scope):
    """Elements, found afresh by each operation. One that needs one element waits for it, and fails if several match."""

    @property
    def first(self) -> Locator:
        return self.nth(0)

    @property
    def last(self) -> Locator:
        return self.nth(-1)

    def nth(self, index: int) -> Locator:
        return self.locator(f"nth={index:d}")

    def all(self) -> list[Locator]:
        return [self.nth(index) for index in range(self.count())]

    def filter(self, *, has_text: str | None = None, has: Locator | None = None) -> Locator:
        with_text = self if has_text is None else self.locator(f"has-text={_pattern(has_text, exact=False)}")
        return with_text if has is None else with_text.locator(f"has={_quote(has.selector)}")

    def or_(self, other: Locator) -> Locator:
        return self.locator(f"or={_quote(other.selector)}")

    def click(self, **options: object) -> None:
        wait(user_input.click(self.tab, self.selector, _options(options)))

    def hover(self, **options: object) -> None:
        wait(user_input.hover(self.tab, self.selector, _options(options)))

    def fill(self, value: str, **options: object) -> None:
        wait(user_input.fill(self.tab, self.selector, value, _options(options)))

    def press(self, key: str, **options: object) -> None:
        wait(user_input.press(self.tab, self.selector, key, _options(options)))

    def press_sequentially(self, text: str, **options: object) -> None:
        wait(user_input.type_text(self.tab, self.selector, text, _options(options)))

    def check(self, **options: object) -> None:
        wait(user_input.set_checked(self.tab, self.selector, True, _options(options)))

    def uncheck(self, **options: object) -> None:
        wait(user_input.set_checked(self.tab, self.selector, False, _options(options)))

    def select_option(self, value: str, **options: object) -> list[str]:
        choice = user_input.Choice(value_or_label=value, value=None, label=None, index=None)
        return wait(user_input.select(self.tab, self.selector, [choice], _options(options)))

    def set_input_files(self, paths: str | list[str], **options: object) -> None:
        listed = [paths] if isinstance(paths, str) else paths
        wait(upload.set_files(self.tab, self.selector, [upload.File_Path(path) for path in listed], _options(options)))

    def wait_for(self, *, state: str = "visible", **options: object) -> None:
        wait(read.wait_for(self.tab, self.selector, state, _options(options)))

    def count(self) -> int:
        return wait(read.query(self.tab, self.selector, "innerText", _options({"limit": 0}))).count

    def all_inner_texts(self) -> list[str]:
        return [text or "" for text in wait(read.query(self.tab, self.selector, "innerText", [])).values]

    def inner_text(self, **options: object) -> str:
        return self._get("innerText", options) or ""

    def text_content(self, **options: object) -> str:
        return self._get("textContent", options) or ""

    def input_value(self, **options: object) -> str:
        return self._get("value", options) or ""

    def get_attribute(self, name: str, **options: object) -> str | None:
        return self._get(f"attribute:{name}", options)

    def is_visible(self, **options: object) -> bool:
        return self._is("visible", options)

    def is_enabled(self, **options: object) -> bool:
        return self._is("enabled", options)

    def is_checked(self, **options: object) -> bool:
        return self._is("checked", options)

    def _is(self, state: str, options: Mapping[str, object]) -> bool:
        return wait(read.is_(self.tab, self.selector, state, _options(options)))


class Page(_Scope):
    """A tab."""

    @property
    def url(self) -> str:
        return self._info().url

    def title(self) -> str:
        return self._get("title", {}) or ""

    def goto(self, url: str, **options: object) -> types.Response | None:
        return wait(navigate.open(self.tab, url, _options(options))).response

    def go_back(self, **options: object) -> types.Response | None:
        return wait(navigate.history(self.tab, "back", _options(options))).response

    def reload(self, **options: object) -> types.Response | None:
        return wait(navigate.history(self.tab, "reload", _options(options))).response

    def wait_for_url(self, glob: str, **options: object) -> None:
        wait(read.wait_for_url(self.tab, "", glob, _options(options)))

    def new_tab(self) -> Page:
        """Opens a blank tab that shares this one's cookies and storage."""
        return Page(wait(navigate.new_tab(self._info().context)))

    def close(self) -> None:
        wait(navigate.close_tab(self.tab))

    def _info(self) -> types.TabInfo:
        for tab in wait(read.tabs()):
            if tab.id == self.tab:
                return tab
        raise Error(types.Error("closed", "the tab is closed", types.Outcome.NOT_STARTED))
