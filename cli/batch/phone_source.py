"""Where `detect` gets a recording's phones: from a TextGrid, or by aligning what was meant."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from phonoscope.alignment.aligner import align_evidence, transcript_words
from phonoscope.alignment.phone_evidence import Evidence
from phonoscope.bundle import aligning_model, load_bundle
from phonoscope.errors import LabelError, SettingsError
from phonoscope.formats.tiers import Interval, in_words
from phonoscope.speakers import Speaker, read_speakers
from phonoscope.text.words import Word

from .jobs import Job
from .runner import Report

Listen = Callable[[int | None], Evidence]  # from a channel to what the phone network hears on it


@dataclass(frozen=True, slots=True)
class PhoneSource:
    grids: Path | None  # one TextGrid, or a folder with one for each recording
    tier: str | None
    words: list[Word]
    must_fit: bool  # wrong IPA is what a teacher looks for; a wrong text is a mix-up of files
    language: str | None = None

    def speakers(
        self, audio: Path, job: Job, channel: int | None, model: str, report: Report, listen: Listen
    ) -> list[Speaker]:
        """`audio` is the job's recording, where it can be read again. Doubtful stretches are reported."""
        if self.grids:
            return read_speakers(audio, job.grid_in(self.grids), self.tier, channel)
        try:
            bundle = load_bundle(aligning_model(model))
            alignment = align_evidence(listen(channel), self.words, bundle, self.must_fit)
        except LabelError as error:
            raise LabelError(f"{audio}: {error}") from error
        for each in alignment.doubtful:
            report.messages.append(f"{job.source}: {each.start:.2f}–{each.end:.2f} s: {each.label}")
        phones, words = (
            [Interval(each.start, each.end, each.label) for each in tier]
            for tier in (alignment.phones, alignment.words)
        )
        return [Speaker("", in_words(phones, words), words, channel)]


def phone_source(
    grids: Path | None,
    tier: str | None,
    ipa: str | None,
    text: str | None,
    language: str | None,
    lexicon: Path | None,
) -> PhoneSource:
    if text is None and (lexicon or (language and ipa is None and not grids)):
        raise SettingsError("--language and --lexicon go with --text")
    if tier is not None and not grids:
        raise SettingsError("--tier goes with --phones")
    if sum(each is not None for each in (grids, ipa, text)) > 1:
        raise SettingsError("give only one of --phones, --ipa and --text")
    if text is not None and not language:
        raise SettingsError("--text needs --language")
    if grids:
        return PhoneSource(grids, tier, [], False, language)
    return PhoneSource(None, None, transcript_words(ipa, text, language, lexicon), ipa is None, language)
