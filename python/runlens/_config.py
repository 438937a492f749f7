"""A config, read and changed by key or by attribute."""

import os
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, replace
from pprint import pformat
from typing import Any, Literal

from . import _native
from ._errors import error_for, warn_of_diagnostics
from ._keywords import Path
from ._overrides import literal, quoted, step
from ._result import Table
from .results import Diagnostic


@dataclass(frozen=True)
class Origin:
    """The file that a config was loaded from."""

    diagnostics: Table[Diagnostic]
    path: str | None
    format: str
    is_resolved: bool


class Config(MutableMapping[str, Any]):
    """`config.optim.lr` is `config["optim"]["lr"]`. A key such as `items` needs the second form."""

    _members: dict[str, Any]
    _origin: Origin
    # A whole config is held by the library, and a part by the mapping or the list around it.
    _holder: "_native.Settings | Config | _List"

    def __init__(self, settings: _native.Settings, origin: Origin) -> None:
        vars(self).update(_members={}, _origin=origin, _holder=settings)
        _refreshed(self, settings.value(), self)

    @property
    def diagnostics(self) -> Table[Diagnostic]:
        """What was odd about the file, such as a repeated key."""
        return self._origin.diagnostics

    def to_dict(self) -> dict[str, Any]:
        """A copy, as plain dicts and lists."""
        return {key: _plain(value) for key, value in self._members.items()}

    def save(
        self, path: Path | None = None, *, format: Literal["yaml", "json", "toml"] | None = None
    ) -> None:
        """Writes the config, by default over its own file, where only the changes differ."""
        origin = self._origin
        target = origin.path if path is None else os.path.expanduser(path)
        if target is None:
            raise error_for("invalid_argument", "the config came from no file; give a path")
        named: str | None = format
        if origin.path is not None and _is_same_file(target, origin.path):
            named = origin.format
            is_whole = isinstance(self._holder, _native.Settings)
            if not is_whole or origin.is_resolved or format not in (None, named):
                raise error_for(
                    "invalid_argument",
                    f"{target}: a part of a config, or one that is resolved or converted, would "
                    "lose the rest of its file; give another path",
                )
        if b"\0" in (name := os.fsencode(target)):
            raise ValueError("embedded null byte")
        warn_of_diagnostics({"diagnostics": _settings_of(self).save(name, named or "")})

    def __getitem__(self, key: str) -> Any:
        return self._members[key]

    def __setitem__(self, key: str, value: Any) -> None:
        # `config.dims += [1]` has made its change, and now assigns the same list.
        if isinstance(value, Config | _List) and self._members.get(key) is value:
            return
        _change(self, [(f"[{quoted(key)}]", literal(value))], self._members | {key: None})

    def __delitem__(self, key: str) -> None:
        members = dict(self._members)
        del members[key]
        _change(self, [(step(key), None)], members)

    def __getattribute__(self, name: str) -> Any:
        if name in _NAMES_LEFT_TO_KEYS and name in self._members:
            return self._members[name]
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_members", {}):
            raise AttributeError(f"the config has no key {name!r}", name=name, obj=self)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __delattr__(self, name: str) -> None:
        self.__getattr__(name)
        del self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self._members)]

    def __repr__(self) -> str:
        return pformat(self.to_dict(), sort_dicts=False)

    def __reduce__(self) -> tuple[Any, ...]:
        is_whole = isinstance(self._holder, _native.Settings)
        origin = self._origin if is_whole else replace(self._origin, path=None)
        return _restored, (_settings_of(self).as_text(), self.to_dict(), origin)


# Trainers have settings of these names, so a key goes before the method.
_NAMES_LEFT_TO_KEYS = frozenset({"save", "update", "clear", "pop", "popitem", "setdefault"})


def _passed_on(method: Callable[..., Any]) -> Any:
    """A method of `list` whose change also reaches the config."""

    def changing(self: "_List", *arguments: Any, **keywords: Any) -> Any:
        items = list(self)
        result = method(items, *arguments, **keywords)
        own = {id(item): item for item in self}
        _change(self, _list_changes(self, items), [own.pop(id(item), None) for item in items])
        return self if result is items else result

    return changing


class _List(list[Any]):
    _origin: Origin
    _holder: "Config | _List"

    __setitem__ = _passed_on(list.__setitem__)
    __delitem__ = _passed_on(list.__delitem__)
    __iadd__ = _passed_on(list.__iadd__)
    __imul__ = _passed_on(list.__imul__)
    append = _passed_on(list.append)
    clear = _passed_on(list.clear)
    extend = _passed_on(list.extend)
    insert = _passed_on(list.insert)
    pop = _passed_on(list.pop)
    remove = _passed_on(list.remove)
    reverse = _passed_on(list.reverse)
    sort = _passed_on(list.sort)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _list_changes(old: list[Any], new: list[Any]) -> list[tuple[str, str | None]]:
    """Items that are gone are removed where they stood, and the rest are set where they differ."""
    kept: list[Any] = []
    changes: list[tuple[str, str | None]] = []
    for item in old:
        index = len(kept)
        if len(old) - len(changes) > len(new) and (index == len(new) or item is not new[index]):
            changes.append((step(index), None))
        else:
            kept.append(item)
    differ = [i for i, item in enumerate(new) if i >= len(kept) or kept[i] is not item]
    return changes + [(step(index), literal(new[index])) for index in differ]


def _change(node: Config | _List, changes: list[tuple[str, str | None]], children: Any) -> None:
    """Sets the child at each step to a literal, or removes it.

    `children` are the node's own afterwards, with None for each that is new.
    """
    root, path = _place_of(node)
    overrides = [
        f"~{path}{key}" if text is None else f"{path}{key}={text}" for key, text in changes
    ]
    settings = _settings_of(root).with_overrides(overrides)
    if isinstance(root._holder, _native.Settings):
        vars(root)["_holder"] = settings
    if isinstance(node, Config):
        vars(node)["_members"] = children
    else:
        list.__setitem__(node, slice(None), children)
    _refreshed(root, settings.value(), root)


def _place_of(node: Config | _List) -> tuple[Config | _List, str]:
    """The outermost node that still holds it, and its path there."""
    holder = node._holder
    if not isinstance(holder, _native.Settings):
        children = holder._members.items() if isinstance(holder, Config) else enumerate(holder)
        for key, child in children:
            if child is node:
                root, path = _place_of(holder)
                return root, path + step(key)
    return node, ""


def _settings_of(node: Config | _List) -> _native.Settings:
    root, path = _place_of(node)
    if isinstance(root._holder, _native.Settings):
        return root._holder.part(path) if path else root._holder
    return _native.Settings().with_overrides([f"part={literal(node)}"]).part("part")


def _refreshed(old: Any, value: Any, holder: Config | _List) -> Any:
    """`value` as a child of `holder`. `old` is reused, so that whoever has it sees the change."""
    if not isinstance(value, dict | list):
        return value
    node, kind = old, Config if isinstance(value, dict) else _List
    if not isinstance(old, kind):
        node = Config.__new__(Config) if isinstance(value, dict) else _List()
        vars(node).update(_members={}, _origin=holder._origin, _holder=holder)
    if isinstance(value, dict):
        members = {key: _refreshed(node._members.get(key), value[key], node) for key in value}
        vars(node)["_members"] = members
    else:
        olds = iter(node)
        items = [_refreshed(next(olds, None), item, node) for item in value]
        list.__setitem__(node, slice(None), items)
    return node


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Config) else value


def _is_same_file(one: str, other: str) -> bool:
    try:
        return os.path.samefile(os.path.realpath(one), other)
    except OSError:
        return os.path.realpath(one) == other


def _restored(text: tuple[str, str, int], members: dict[str, Any], origin: Origin) -> Config:
    """The text has all but what its format cannot hold, such as a null in TOML."""
    config = Config(_native.Settings.parse(*text), origin)
    for key, value in members.items():
        if key not in config or literal(config[key]) != literal(value):
            config[key] = value
    return config
