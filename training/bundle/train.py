"""From a corpus to a bundle."""

import logging
import shutil
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import msgspec

from phonoscope.bundle import FORMANT_CLASSIFIER, Bundle
from phonoscope.errors import CorpusError
from phonoscope.manifest import Manifest, TrainingData
from phonoscope.progress import printable

from ..corpora.corpus import Recording
from ..data.learners import split_learners
from ..data.split import Split, split_corpus
from ..data.surroundings import NOTHING_RECORDED, Recorded
from ..data.utterances import Store, store_corpus
from ..formants.classifier import fit_formant_classifier
from ..paper.recipe import train_paper
from ..scoring.features import score_bundle
from .config import TrainingConfig
from .draft import Draft
from .live_bundle import add_scorer, prepare_material, train_parts
from .model_card import MODEL_CARD, model_card
from .workspace import check_destination, install, workspace

_log = logging.getLogger(__name__)


def train_bundle(
    recordings: Sequence[Recording],
    out: Path,
    config: TrainingConfig,
    *,
    recorded: Recorded = NOTHING_RECORDED,
    learners: Path | None = None,
    base: Bundle | None = None,
    only: Collection[str] = (),
    cache: Path | None = None,
    command: str | None = None,
) -> Manifest:
    """Continues an interrupted run of the same data and settings. `out` changes only once all is checked."""
    out, hold_out = out.resolve(), config.hold_out
    check_destination(out)
    split = split_corpus(recordings, hold_out, config.seed)
    recorded = recorded.without(hold_out.noises, hold_out.rooms)
    learning, _ = split_learners(learners, hold_out.learners) if learners else ([], [])
    unlabelled = learning if config.kind == "live" and config.live.teacher else []
    files = [*recorded.noises, *recorded.rooms, *(each.audio for each in unlabelled)]
    with workspace(out, split.train, files, config, base) as work:
        store = store_corpus(split.train, work / "train.pcm", config.spoken_as, unlabelled)
        calibration = store_corpus(split.calibration, work / "calibration.pcm", config.spoken_as)
        _report_unknown_labels(store.unknown_labels + calibration.unknown_labels)
        training = _training_data(split, store, config, base, command)
        draft = Draft(work / "bundle", base if only else None, training=training)
        if config.kind == "live":
            material = prepare_material(store, calibration, recorded, config, base)
            train_parts(draft, material, config, base, only, work, cache or work / "encodings")
            del material
            add_scorer(draft, learning, split, config.seed, base, only)
        else:
            draft.add(train_paper(split.train, calibration, config, config.paper, work))
        draft.update(
            formant_classifier=_write_formant_classifier(draft.folder, split.train, config.seed, base)
        )
        draft.add_scores(**_scores(draft.folder, split, config, work, base))
        (draft.folder / MODEL_CARD).write_text(model_card(draft.manifest, out.name), encoding="utf-8")
        del store, calibration  # Windows can't delete a file that is mapped.
        install(draft.folder, out)
    return draft.manifest


def _report_unknown_labels(labels: Counter[str]) -> None:
    if labels:
        shown = ", ".join(f"{printable(label[:20])} ({count})" for label, count in labels.most_common(20))
        _log.warning("%d phones teach nothing, as their labels are not understood: %s", labels.total(), shown)


def _training_data(
    split: Split, store: Store, config: TrainingConfig, base: Bundle | None, command: str | None
) -> TrainingData:
    """Languages are those of the base too, as the bundle is no stranger to them. The rest is its own."""
    earlier = base.manifest.training if base else None
    languages = tuple(sorted({each.language for each in split.train}))
    return TrainingData(
        languages=tuple(sorted({*languages, *(earlier.languages if earlier else ())})),
        sources=tuple(sorted({each.source for each in split.train if each.source})),
        speakers=len({each.speaker for each in store.utterances}),
        minutes=round(store.duration_s / 60, 1),
        held_out=split.held_out,
        config=msgspec.to_builtins(config),
        command=command,
        own_languages=languages,
        base=earlier,
    )


def _write_formant_classifier(
    folder: Path, recordings: list[Recording], seed: int, base: Bundle | None
) -> dict[str, str | float] | None:
    if base is not None and base.manifest.formant_classifier:
        shutil.copyfile(base.file(FORMANT_CLASSIFIER), folder / FORMANT_CLASSIFIER)
        return base.manifest.formant_classifier
    try:
        classifier, description = fit_formant_classifier(recordings, seed)
    except CorpusError as error:
        _log.warning("the bundle will have no formant_retroflex: %s", error)
        return None
    (folder / FORMANT_CLASSIFIER).write_bytes(classifier)
    return description


def _scores(
    folder: Path, split: Split, config: TrainingConfig, work: Path, base: Bundle | None
) -> dict[str, Any]:
    trained_speakers = {each.speaker for each in split.train + split.calibration}
    strangers = [each for each in split.test if each.speaker not in trained_speakers]
    if not split.test:
        return {"features": {}}
    store = store_corpus(strangers or split.test, work / "test.pcm", config.spoken_as)
    unseen = "speakers and sentences" if strangers else "sentences (but not speakers)"
    return {
        "unseen": unseen + ", unless the adapted model had them," * (base is not None),
        "recordings": len(strangers or split.test),
        "features": score_bundle(folder, store, config),
    }
