"""From a corpus to a bundle."""

import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from phonoscope.bundle import FORMANT_CLASSIFIER, MANIFEST, Bundle
from phonoscope.errors import CorpusError
from phonoscope.manifest import FORMAT_VERSION, HeldOut, Manifest, TrainingData, write_manifest
from phonoscope.progress import printable

from ..corpora.corpus import Recording
from ..data.split import Split, split_corpus
from ..data.utterances import Store, store_corpus
from ..formants.classifier import fit_formant_classifier
from ..live.recipe import train_live
from ..paper.recipe import train_paper
from ..scoring.features import score_bundle
from .config import TrainingConfig
from .model_card import MODEL_CARD, model_card
from .workspace import check_destination, install, workspace

_log = logging.getLogger(__name__)


def train_bundle(
    recordings: Sequence[Recording],
    out: Path,
    config: TrainingConfig,
    *,
    noises: Sequence[Path] = (),
    base: Bundle | None = None,
    cache: Path | None = None,
    command: str | None = None,
) -> Manifest:
    """Continues an interrupted run of the same data and settings. `out` changes only once all is checked."""
    out = out.resolve()
    check_destination(out)
    split = split_corpus(recordings, config.hold_out, config.seed)
    noises = [path for path in noises if path.stem not in config.hold_out.noises]
    with workspace(out, split.train, noises, config, base) as work:
        store = store_corpus(split.train, work / "train.pcm")
        calibration = store_corpus(split.calibration, work / "calibration.pcm")
        _report_unknown_labels(store.unknown_labels + calibration.unknown_labels)
        if config.kind == "live":
            trained = train_live(
                store, calibration, noises, config, config.live, work, cache or work / "encodings", base
            )
        else:
            trained = train_paper(split.train, calibration, config, config.paper, work)

        draft = work / "bundle"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for name, network in trained.files.items():
            (draft / name).write_bytes(network.SerializeToString())
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            training=_training_data(split, store, config, base),
            formant_classifier=_write_formant_classifier(draft, split.train, config.seed, base),
            **trained.manifest_fields,
        )
        write_manifest(draft / MANIFEST, manifest)
        scores = _scores(draft, split, config, work, base) | {"export": trained.export_differences}
        manifest = msgspec.structs.replace(manifest, scores=msgspec.to_builtins(scores))
        write_manifest(draft / MANIFEST, manifest)
        (draft / MODEL_CARD).write_text(model_card(manifest, out.name, command), encoding="utf-8")
        del store, calibration  # Windows can't delete a file that is mapped.
        install(draft, out)
    return manifest


def _report_unknown_labels(labels: Counter[str]) -> None:
    if labels:
        shown = ", ".join(f"{printable(label[:20])} ({count})" for label, count in labels.most_common(20))
        _log.warning("%d phones teach nothing, as their labels are not understood: %s", labels.total(), shown)


def _training_data(split: Split, store: Store, config: TrainingConfig, base: Bundle | None) -> TrainingData:
    earlier = base.manifest.training if base else TrainingData((), (), 0, 0, HeldOut(), {})
    return TrainingData(
        languages=tuple(sorted({each.language for each in split.train}.union(earlier.languages))),
        sources=tuple(sorted({each.source for each in split.train if each.source}.union(earlier.sources))),
        speakers=len({each.speaker for each in split.train}) + earlier.speakers,
        minutes=round(float(sum(each.bounds_s[-1] for each in store.utterances)) / 60 + earlier.minutes, 1),
        held_out=split.held_out,
        config=msgspec.to_builtins(config),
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
    unseen = "speakers and sentences" if strangers else "sentences (but not speakers)"
    return {
        "unseen": unseen + ", unless the adapted model had them," * (base is not None),
        "recordings": len(strangers or split.test),
        "features": score_bundle(folder, store_corpus(strangers or split.test, work / "test.pcm"), config),
    }
