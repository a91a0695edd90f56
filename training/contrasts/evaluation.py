"""An evaluation from corpus to cells. Whatever is finished is kept in a cache, and never done twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from phonoscope.errors import CorpusError, SettingsError
from phonoscope.files import atomic_write

from ..cache import holds_array
from ..corpora.corpus import Recording, read_corpus
from ..paper.features import Shard, plan_shards
from ..paper.phones import Language, tabulate_languages
from .bundles import BundleRow, ScoredBundle
from .cells import Cell
from .choice import ChosenContrasts
from .cluster import Cluster
from .config import DNN, LIVE_ARCHITECTURE, Config
from .grids import Layout, grids_for, layouts
from .rows import DnnRow, Languages, Row
from .selection import group_by_family, select_recordings

BUNDLE_GRID = "bundle"


@dataclass(frozen=True)
class Result:
    contrast: str
    model: str
    grid: str
    train: str
    test: str  # pooled languages are joined by "+"
    cell: Cell


@dataclass(frozen=True)
class Evaluation:
    config: Config
    languages: dict[str, Language]
    families: dict[str, list[str]]
    classes: dict[str, dict[str, bool]]  # by contrast and label
    results: list[Result]
    reused: int  # how many of the cells were in the cache
    notes: list[str]


@dataclass(frozen=True)
class _Planned:
    contrast: str
    model: str
    layout: Layout
    row: Row


def evaluate_contrasts(corpus: Path, config: Config, cache: Path, cluster: Cluster) -> Evaluation:
    cache = cache.resolve()  # workers have other working folders
    contrasts = ChosenContrasts(config)
    names = [name for name in dict.fromkeys(config.models) if name not in (DNN, LIVE_ARCHITECTURE)]
    bundles = [ScoredBundle.load(name, name, cache / "readings") for name in names]
    recordings, notes = select_recordings(read_corpus(corpus.resolve()), config)
    codes = {recording.language for recording in recordings}
    if config.hold_out and len(names) < len(set(config.models)) and codes <= set(config.hold_out):
        raise CorpusError("--hold-out leaves no language to train on")
    families = group_by_family(codes, config.families)
    trained = (
        _train_live(recordings, config, families, cache, cluster)
        if LIVE_ARCHITECTURE in config.models
        else []
    )

    if config.hold_out and DNN not in config.models:
        recordings = [recording for recording in recordings if recording.language in config.hold_out]
    shards = plan_shards(recordings, cache / "features")
    list(cluster.run([shard for shard in shards if not shard.is_computed], "Computing MFCCs"))
    languages, omissions = tabulate_languages(shards, config.window.frames, cache / "phones")
    labels = {label for language in languages.values() for label in language.labels}
    if not labels:
        raise CorpusError(f"{corpus}: holds no phone that can be used. {' '.join(omissions.notes())}")
    classes = {name: contrasts.classes(name, labels) for name in contrasts.names}

    if config.hold_out:
        tests = next(layouts("held-out", families, config.hold_out)).tests
    else:
        tests = tuple((code,) for members in families.values() for code in members)
    given = [(each, Layout(BUNDLE_GRID, "bundle", (), tests)) for each in bundles]
    plan = list(_plan(config, classes, languages, families, trained + given))
    results, reused = _run(plan, shards, cache / "cells", cluster)
    notes += omissions.notes() + contrasts.notes(labels)
    return Evaluation(config, languages, families, classes, results, reused, notes)


def _train_live(
    recordings: list[Recording], config: Config, families: dict[str, list[str]], cache: Path, cluster: Cluster
) -> list[tuple[ScoredBundle, Layout]]:
    if not config.hold_out and "held-out" not in config.grids:
        raise SettingsError(f"the model {LIVE_ARCHITECTURE} needs --hold-out LANGUAGE or --grid held-out")
    from .live_training import LiveTraining

    rows = list(layouts("held-out", families, config.hold_out))
    trainings = [
        LiveTraining.plan(
            [each for each in recordings if each.language in row.train], config, cache / "bundles"
        )
        for row in rows
    ]
    list(cluster.run([training for training in trainings if not training.is_done], "Training live bundles"))
    bundles = [ScoredBundle.load(LIVE_ARCHITECTURE, each.folder, cache / "readings") for each in trainings]
    return list(zip(bundles, rows, strict=True))


def _plan(
    config: Config,
    classes: dict[str, dict[str, bool]],
    languages: dict[str, Language],
    families: dict[str, list[str]],
    bundles: Sequence[tuple[ScoredBundle, Layout]],
) -> Iterator[_Planned]:
    def named(codes: Sequence[str]) -> Languages:
        return tuple(languages[code] for code in codes)

    for contrast, sides in classes.items():
        for grid in grids_for(contrast, config) if DNN in config.models else ():
            for layout in layouts(grid, families, config.hold_out):
                tests = tuple(map(named, layout.tests))
                row = DnnRow(sides, tests, config.protocol, named(layout.train), grid == "languages")
                yield _Planned(contrast, DNN, layout, row)
        for bundle, layout in bundles:
            tests = tuple(map(named, layout.tests))
            yield _Planned(
                contrast, bundle.name, layout, BundleRow(sides, tests, config.protocol, bundle, contrast)
            )


def _run(
    plan: list[_Planned], shards: list[Shard], folder: Path, cluster: Cluster
) -> tuple[list[Result], int]:
    keys = [[planned.row.key(test) for test in planned.row.tests] for planned in plan]
    cells = {key: cell for row_keys in keys for key in row_keys if (cell := _stored(folder / f"{key}.json"))}
    reused = sum(key in cells for row_keys in keys for key in row_keys)

    # Contrasts with the same classes, as a sweep has many of, have the same keys, and are run once.
    rows, promised = [], set(cells)
    for planned, row_keys in zip(plan, keys, strict=True):
        if tests := [
            test for test, key in zip(planned.row.tests, row_keys, strict=True) if key not in promised
        ]:
            rows.append(replace(planned.row, tests=tuple(tests)))
            promised.update(row_keys)

    _read_with_bundles([row for row in rows if isinstance(row, BundleRow)], shards, cluster)
    for index, finished in cluster.run(rows, "Training and scoring"):
        for test, cell in zip(rows[index].tests, finished, strict=True):
            key = rows[index].key(test)
            with atomic_write(folder / f"{key}.json", "wb") as file:
                file.write(msgspec.json.encode(cell))
            cells[key] = cell

    results = [
        Result(
            each.contrast, each.model, each.layout.grid, each.layout.train_name, "+".join(test), cells[key]
        )
        for each, row_keys in zip(plan, keys, strict=True)
        for test, key in zip(each.layout.tests, row_keys, strict=True)
    ]
    return results, reused


def _read_with_bundles(rows: list[BundleRow], shards: list[Shard], cluster: Cluster) -> None:
    audio: dict[str, list[Path]] = {}
    for shard in shards:
        audio.setdefault(shard.recordings[0].language, []).extend(each.audio for each in shard.recordings)
    wanted = {
        (row.bundle, language)
        for row in rows
        if row.column in row.bundle.features
        for test in row.tests
        for language in test
    }
    readings = [
        each for bundle, language in wanted for each in bundle.readings(language, audio[language.code])
    ]
    list(cluster.run([reading for reading in readings if not holds_array(reading.path)], "Running bundles"))


def _stored(path: Path) -> Cell | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Cell)
    except (FileNotFoundError, msgspec.DecodeError):  # a power cut can leave an empty file
        return None
