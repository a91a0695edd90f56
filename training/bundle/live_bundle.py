"""The parts of a `live` bundle, trained one after another on the same material."""

import shutil
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from phonoscope.bundle import SCORER, Bundle
from phonoscope.errors import CorpusError
from phonoscope.formats.tiers import Interval
from phonoscope.front_end import quick_peak
from phonoscope.inference.live_network import FRONT_ENDS
from phonoscope.manifest import PHONE_HEAD, DecoderSettings
from phonoscope.phonology import FEATURES

from ..cache import digest
from ..data.learners import LearnerRecording
from ..data.material import Material
from ..data.split import Split
from ..data.surroundings import SYNTHETIC_COUNT, Recorded, Surroundings
from ..data.targets import SILENCE, UNKNOWN, common_phones
from ..data.utterances import Store, in_turn
from ..forecast.recipe import train_forecast
from ..live.recipe import train_live
from ..live.teacher.teaching import teach
from ..scorer.recipe import train_scorer
from ..transcription.examples import tuning_examples
from ..transcription.tuning import tune_decoder
from .config import TrainingConfig, forecast_base
from .draft import Draft

_TUNING_UTTERANCES = 150


def prepare_material(
    store: Store, calibration: Store, recorded: Recorded, config: TrainingConfig, base: Bundle | None
) -> Material:
    front_end, phones = quick_peak.FRONT_END, common_phones(store.counts)
    if base is not None:
        front_end = FRONT_ENDS[next(iter(base.manifest.networks.values())).front_end.name]
        phones = base.manifest.phones
    # A small corpus would not get through them all.
    surroundings = Surroundings(
        recorded, front_end, config.seed, min(SYNTHETIC_COUNT, 1 + int(store.duration_s / 5))
    )
    material = Material(
        store, calibration, (*FEATURES, *config.contrasts), phones, config, front_end, surroundings
    )
    for name in config.contrasts:
        inherited = base is not None and name in base.manifest.features
        if not inherited and not material.targets.features[:, material.features.index(name)].any():
            raise CorpusError(f"no phone in the recordings to train on is on the positive side of {name!r}")
    return material


def train_parts(
    draft: Draft,
    material: Material,
    config: TrainingConfig,
    base: Bundle | None,
    only: Collection[str],
    work: Path,
    cache: Path,
) -> None:
    """With `only`, those parts start from nothing, and the base's others stay as they are."""
    live, teacher = config.live, None
    if live.teacher is not None and (not only or "forecast" in only):
        material, teacher = teach(material, live.teacher, live.realign, cache)
    if not only:
        # The precision of events is chosen after training, so a change of it loses no steps.
        settings = msgspec.structs.replace(live, forecast_precision=0)
        draft.add(train_live(material, teacher, live, base, work / f"{digest(settings)}.npz"))
    if not only or "forecast" in only:
        start = None if only or base is None else forecast_base(base)
        checkpoint = work / f"{digest(config.forecast, live.teacher, live.realign, start is None)}.npz"
        draft.add(train_forecast(material, teacher, config.forecast, live, draft.bundle, start, checkpoint))
    if base is None or "decoder" in only:
        draft.update(decoder=_tuned_decoder(draft.bundle, material))
    else:
        draft.update(decoder=base.manifest.decoder)


def add_scorer(
    draft: Draft,
    learners: Sequence[LearnerRecording],
    split: Split,
    seed: int,
    base: Bundle | None,
    only: Collection[str],
) -> None:
    """An adapted bundle keeps its base's. With neither that nor learners, a rule will judge phones."""
    if base is not None and base.manifest.scorer and "scorer" not in only:
        shutil.copyfile(base.file(SCORER), draft.folder / SCORER)
        draft.update(scorer=base.manifest.scorer)
    elif learners and (not only or "scorer" in only):
        model, settings = train_scorer(draft.bundle, learners, split.calibration, seed, split.train)
        (draft.folder / SCORER).write_bytes(model)
        draft.update(scorer=settings)


def _tuned_decoder(bundle: Bundle, material: Material) -> DecoderSettings:
    store, manifest = material.calibration, bundle.manifest
    labels = {UNKNOWN: "spn"} | {kind: phone.ipa for kind, (_, phone) in enumerate(store.counts, UNKNOWN + 1)}
    recordings, rng = [], np.random.default_rng(material.seed)
    for utterance in in_turn(store.utterances, lambda each: each.language, rng)[:_TUNING_UTTERANCES]:
        segments = zip(pairwise(utterance.bounds_s.tolist()), utterance.kinds, strict=True)
        phones = [Interval(*limits, labels[kind]) for limits, kind in segments if kind != SILENCE]
        recordings.append((store.read(utterance), phones, utterance.language))
    examples = tuning_examples(bundle, recordings, material.surroundings, material.seed)
    delay_frames = manifest.networks[str(manifest.network_with([PHONE_HEAD]))].heads[PHONE_HEAD].delay_frames
    return tune_decoder(examples, manifest.phones, manifest.phone_shares, delay_frames)
