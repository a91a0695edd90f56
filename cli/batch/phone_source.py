"""Where `detect` gets a recording's phones: from a TextGrid, or by aligning what was meant."""

from dataclasses import dataclass
from pathlib import Path

from phonoscope.alignment.aligner import align_audio, transcript_words
from phonoscope.bundle import aligning_model
from phonoscope.errors import LabelError, SettingsError
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.text.words import Word


@dataclass(frozen=True, slots=True)
class PhoneSource:
    grids: Path | None  # one TextGrid, or a folder with one for each recording
    words: list[Word]
    must_fit: bool  # wrong IPA is what a teacher looks for; a wrong text is a mix-up of files

    def phones(
        self, audio: Path, place: Path, model: str, channel: int | None
    ) -> tuple[list[Interval], list[str]]:
        """With a line for each doubtful stretch. `place` is the recording's path within its folder."""
        if self.grids:
            grid = self.grids / place.with_suffix(".TextGrid") if self.grids.is_dir() else self.grids
            return read_phones(grid), []
        try:
            alignment = align_audio(audio, None, self.words, aligning_model(model), channel, self.must_fit)
        except LabelError as error:
            raise LabelError(f"{audio}: {error}") from error
        doubts = [f"{audio}: {each.start:.2f}–{each.end:.2f} s: {each.label}" for each in alignment.doubtful]
        return [Interval(each.start, each.end, each.label) for each in alignment.phones], doubts


def phone_source(
    grids: Path | None, ipa: str | None, text: str | None, language: str | None, lexicon: Path | None
) -> PhoneSource:
    if text is None and (language or lexicon):
        raise SettingsError("--language and --lexicon go with --text")
    if sum(each is not None for each in (grids, ipa, text)) > 1:
        raise SettingsError("give only one of --phones, --ipa and --text")
    if text is not None and not language:
        raise SettingsError("--text needs --language")
    if grids:
        return PhoneSource(grids, [], must_fit=False)
    return PhoneSource(None, transcript_words(ipa, text, language, lexicon), must_fit=ipa is None)
