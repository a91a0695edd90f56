"""Samples in, frames out: the one path of files, microphones and sockets."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .bundle import Model, aligning_model, load_bundle
from .columns import FORECASTS, FORMANT_RETROFLEX, MEASURES, choose_columns
from .errors import AudioError, SettingsError
from .frames import Frames, Source
from .front_end.resampling import Resampler, check_sample_rate
from .front_end.samples import Mixer
from .inference.forecast import Forecaster
from .inference.forecast_logits import ForecastNetwork, gate_head
from .inference.rows import fill_features, fill_measures
from .inference.steps import Steps, lookahead_s
from .inference.vowel_summary import FormantRetroflex
from .manifest import FEATURE_HEAD
from .timing import HOP_SAMPLES, SAMPLE_RATE
from .transcription.inventory import Inventory
from .transcription.transcriber import Transcriber
from .voice.tracker import VOICE_COLUMNS, VoiceTracker

# Longer chunks are taken in parts, so that memory is bounded and the work stays in the processor's cache.
BLOCK_S = 8
# For so long, frames with every feature hold their audio for `score_phones`: 58 MB at most.
_SOURCE_SAMPLES = 15 * 60 * SAMPLE_RATE
_NO_VOICE = np.zeros((0, len(VOICE_COLUMNS)), np.float32)


class Stream:
    """Gives the same frames however the audio is cut. Use each from one thread at a time.

    `columns` computes only those. `channel` picks one, counting from 1; without it channels are mixed.
    `forecast_threshold` is how sure a forecast event must be; the default is the model's own.
    `phones` also transcribes, with only the labels of `inventory` if there is one.
    """

    def __init__(
        self,
        sample_rate: int,
        model: Model = "live",
        columns: Iterable[str] | str | None = None,
        *,
        channel: int | None = None,
        forecast_threshold: float | None = None,
        phones: bool = False,
        inventory: Inventory | None = None,
    ) -> None:
        bundle = load_bundle(model)
        manifest = bundle.manifest
        threshold = manifest.forecast.threshold if forecast_threshold is None else forecast_threshold
        if not 0 <= threshold <= 1:
            raise SettingsError(f"the forecast threshold must be from 0 to 1, not {threshold}")
        if inventory is not None and not phones:
            raise SettingsError("an inventory needs phones=True")
        self.sample_rate = check_sample_rate(sample_rate)
        self.columns = choose_columns(bundle.columns, columns)
        wanted = set(self.columns)

        self._mixer = Mixer(channel)
        self._resampler = Resampler(self.sample_rate)
        self._block_samples = BLOCK_S * self.sample_rate
        self._runs_network = not wanted <= {"time", *MEASURES}
        forecasts = not wanted.isdisjoint(FORECASTS)
        self._steps = Steps(bundle, [FEATURE_HEAD] * self._runs_network + [gate_head(manifest)] * forecasts)
        spec = self._steps.spec
        self.lookahead_s = lookahead_s(spec)
        self._first_feature = spec.outputs(FEATURE_HEAD).start
        self._finished = False
        self._source = Source(bundle.folder, 0, 0, []) if wanted.issuperset(manifest.features) else None

        self._width = len(bundle.columns)
        self._feature_count = len(manifest.features)
        self._vowel_column = bundle.columns.index("vowel")
        self._kept = None
        if self.columns != bundle.columns:
            self._kept = np.array([bundle.columns.index(name) for name in self.columns])
        self._forecaster = None
        if forecasts:
            self._forecast_network = ForecastNetwork(bundle, spec)
            delay_frames, first_column = (
                spec.heads[FEATURE_HEAD].delay_frames,
                bundle.columns.index(FORECASTS[0]),
            )
            self._forecaster = Forecaster(manifest.forecast, threshold, delay_frames, first_column)
        self._tracker = VoiceTracker() if wanted.intersection([*VOICE_COLUMNS, FORMANT_RETROFLEX]) else None
        self._classifier = None
        if FORMANT_RETROFLEX in wanted:
            self._classifier = FormantRetroflex(bundle.formant_classifier)
        # It takes steps of its own, as its network may answer much later than rows can wait.
        self._transcriber = Transcriber(load_bundle(aligning_model(model)), inventory) if phones else None

    def push(self, samples: ArrayLike) -> Frames:
        """Takes any number of samples, and gives the frames that became ready."""
        if self._finished:
            raise AudioError("the stream has finished; make a new one for more audio")
        mono = self._mixer.mono(samples)
        size = self._block_samples
        if len(mono) <= size:
            return self._advance(self._resampler.push(mono))
        blocks = (mono[start : start + size] for start in range(0, len(mono), size))
        return Frames.concatenate([self._advance(self._resampler.push(block)) for block in blocks])

    def finish(self) -> Frames:
        """The frames that were waiting for their look-ahead. After this the stream takes no more."""
        if self._finished:
            return Frames(self.columns, np.empty((0, len(self.columns))), [])
        self._finished = True
        held_back = self._advance(self._resampler.finish())
        rest = self._advance(None)
        rest.forecasts.clear()  # They would be for frames past the end.
        return Frames.concatenate([held_back, rest])

    def _advance(self, samples: np.ndarray | None) -> Frames:
        steps = self._steps
        first_row = steps.row_count
        if samples is None:
            steps.finish()
        else:
            steps.push(samples)
        count = steps.row_count - first_row
        table = np.empty((count, self._width))
        forecasts = []
        if self._forecaster is not None:
            forecasts = self._forecaster.read(self._forecast_network.read(steps), first_row, table)
        if count:
            tape = steps.tape
            first_start = first_row * HOP_SAMPLES - tape.offset
            voice = _NO_VOICE
            if self._runs_network:
                fill_features(steps.answering(FEATURE_HEAD), self._first_feature, self._feature_count, table)
            if self._tracker is not None:
                voice = np.empty((count, len(VOICE_COLUMNS)), np.float32)
                self._tracker.track(tape.samples, first_start, voice)
            fill_measures(tape.samples, first_start, first_row, voice, 1 + self._feature_count, table)
            if self._classifier is not None:
                self._classifier.predict(voice, table[:, self._vowel_column] > 0.5, table[:, -1])
        frames = Frames(self.columns, table if self._kept is None else table.take(self._kept, 1), forecasts)
        if (source := self._source) and source.last_sample < _SOURCE_SAMPLES:
            blocks = [] if samples is None else [samples.copy()]
            end = source.last_sample + sum(map(len, blocks))
            frames.source = self._source = Source(source.model, source.last_sample, end, blocks)
        if self._transcriber is not None:
            frames.phones = self._transcriber.finish() if samples is None else self._transcriber.push(samples)
        return frames
