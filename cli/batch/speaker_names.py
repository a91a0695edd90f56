"""Who counts as one speaker across recordings."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from phonoscope.errors import SettingsError

from .jobs import Job

_RULES = {
    "file": "a recording",
    "folder": "a folder",
    "prefix": "the start of a file's name, up to a _, - or space",
}
# Tiers named so are somebody else in every recording: "A", "S1", "SPEAKER_00", "Interviewee".
_ROLE = re.compile(
    r"[a-z]?[\W_]*\d?|(?:speaker|spk|spkr|talker|channel|ch)[\W_]*(?:\d*|[a-z])|left|right|male|female"
    r"|(?:interviewe[er]|int|participant|par|subject|informant|consultant|respondent|caller|agent|teacher"
    r"|student|child|chi|mother|mot|father|fat|inv|unknown|default)[\W_]*\d?",
    re.IGNORECASE,
)


class SpeakerNames:
    """`rule` is what `--speakers` takes. Those who get one name are normalised together."""

    def __init__(self, jobs: Sequence[Job], rule: str | None) -> None:
        self._rule = rule = rule and rule.strip().lower()
        if rule is not None and rule not in _RULES and not re.fullmatch("[1-9][0-9]{0,2}", rule):
            raise SettingsError("--speakers takes file, folder, prefix, or a number of characters")
        folders = {_folder(job) for job in jobs}
        shared = os.path.commonprefix([folder[:-1] for folder in folders])  # noqa: RUF071 (of parts)
        self._shared_parts = len(shared)
        self._used: dict[str, None] = {}

    def name(self, job: Job, tier_speaker: str) -> str:
        """`tier_speaker` is whom the tier's name gives, or empty."""
        rule, stem = self._rule, unicodedata.normalize("NFC", job.source.stem)
        if rule is None and tier_speaker and not _ROLE.fullmatch(tier_speaker):
            self._used["the name on a tier"] = None
            return tier_speaker
        if rule is None and not tier_speaker and len(job.place.parts) > 1:
            rule, group = "folder", job.place.parent.as_posix()
        elif rule is None or rule == "file":
            rule, group = "file", job.stem.as_posix()
        elif rule == "folder":
            group = Path(*_folder(job)[self._shared_parts :]).as_posix()
        else:
            group = re.split(r"(?<=.)[-_\s]", stem)[0] if rule == "prefix" else stem[: int(rule)]
        meaning = _RULES.get(rule, f"the first {rule} characters of a file's name")
        self._used[f"a tier within {meaning}" if tier_speaker else meaning] = None
        return f"{group}/{tier_speaker}" if tier_speaker else group

    def explanation(self) -> str:
        """Of the names given so far."""
        return f"A speaker is {' or '.join(self._used)}; --speakers changes that."


def _folder(job: Job) -> tuple[str, ...]:
    return Path(os.path.abspath(job.source)).parent.parts  # noqa: PTH100
