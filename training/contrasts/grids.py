"""Which languages each row of each grid trains and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

from .config import Config, Grid

Codes = tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    grid: str
    train_name: str
    train: Codes
    tests: tuple[Codes, ...]


def grids_for(contrast: str, config: Config) -> tuple[Grid, ...]:
    if config.grids or config.hold_out:
        return tuple(dict.fromkeys(config.grids)) or ("held-out",)
    # The paper trained on families for retroflexes, which few languages have enough of.
    return ("languages", "families") if contrast == "retroflex" else ("languages",)


def layouts(grid: Grid, families: dict[str, list[str]], hold_out: Codes) -> Iterator[Layout]:
    codes = [code for members in families.values() for code in members]
    if grid == "languages":
        for code in codes:
            yield Layout(grid, code, (code,), _singly(codes))
    elif grid == "families":
        for family, members in families.items():
            if not family:
                continue
            yield Layout(grid, family, _without(members, ()), _singly([c for c in codes if c not in members]))
            for code in members:
                yield Layout(grid, family, _without(members, (code,)), ((code,),))
    else:
        for held in (tuple(sorted(set(hold_out))),) if hold_out else _singly(codes):
            pooled = (held,) if len(held) > 1 else ()
            yield Layout(grid, "rest", _without(codes, held), _singly(held) + pooled)


def _singly(codes: list[str] | Codes) -> tuple[Codes, ...]:
    return tuple((code,) for code in codes)


def _without(codes: list[str], left_out: Codes) -> Codes:
    """Sorted, so that how languages are grouped has no bearing on a cell."""
    return tuple(sorted(code for code in codes if code not in left_out))
