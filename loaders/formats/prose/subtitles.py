"""The words of subtitles. A sentence goes on from one cue to the next."""

import html
import re
from collections.abc import Iterable
from itertools import groupby

# A sound, and the dash before another speaker.
_UNSPOKEN = re.compile(r"\[[^\]\n]*\]|\u266a|^(?:[-\u2013]|>>) ?")


def srt_text(content: str) -> str:
    import pysubs2

    return _joined(("", cue.plaintext) for cue in pysubs2.SSAFile.from_string(content, "srt"))


def vtt_text(content: str) -> str:
    import webvtt

    return _joined((cue.voice or "", cue.text) for cue in webvtt.from_string(content.lstrip()))


def _joined(cues: Iterable[tuple[str, str]]) -> str:
    """A named voice opens a turn, as in a transcript."""
    turns = []
    for voice, own in groupby(cues, key=lambda cue: cue[0]):
        lines = (
            _UNSPOKEN.sub("", html.unescape(line)).strip() for _, text in own for line in text.split("\n")
        )
        # Rolling captions show each line in several cues.
        said = "\n".join(line for line, _ in groupby(filter(None, lines)))
        turns += [f"{voice}: {said}" if voice else said] * bool(said)
    return "\n\n".join(turns)
