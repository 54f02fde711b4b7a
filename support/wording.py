"""Messages are written with flags. Here they get the keyword or the label that their reader can use."""

import logging
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Reader = Literal["python", "shell", "browser"]

# A command in backquotes stays a command, and what stands in quotes is the user's.
_FLAG = re.compile(
    r"""`[^`]*`|(?<!\w)'[^']*'|(?<![^\s(])(--[a-z][a-z-]*[a-z])(?![\w=/-]|\.\w)(?: ([\w-]+))?"""
)
# With the sign that opens it.
_CLAUSE = re.compile(r"(?:[:;.] |, or )?(?:`[^`]*`|(?<!\w)'[^']*'|(?![:;.] |, or ).)+", re.DOTALL)


class Spelling(NamedTuple):
    keyword: str
    label: str = ""  # of its field in a form
    values: tuple[str, ...] = ()  # that may follow the flag


# By flag. Any other has its name with underscores for a keyword. Settings add themselves.
SPELLINGS = {
    **{f"--{name}": Spelling(f"{name}=True") for name in ("plain", "replace", "resolve", "store", "write")},
    "--param": Spelling("the parameter"),
    "--set": Spelling("feature_set"),
}
_reader: Reader = "python"


def speak_to(reader: Reader) -> Reader:
    """Say who reads this process's messages from now on. Returns who did so far."""
    global _reader
    before, _reader = _reader, reader
    return before


def flag_or_keyword(flag: str, keyword: str) -> str:
    """For a flag that has another keyword in one function than in the rest."""
    return flag if _reader == "shell" else f"`{keyword}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(items: Sequence[str], most: int) -> str:
    return ", ".join([*items[:most], *["..."] * (len(items) > most)])


def respelled(message: str) -> str:
    if _reader == "shell" or "--" not in message:
        return message
    if _reader == "browser":
        # Advice on a flag that no form has is of no use there.
        first, *advice = _CLAUSE.findall(message)
        message = first + "".join(filter(_is_of_forms, advice))
    return _FLAG.sub(_respell, message)


def _is_of_forms(clause: str) -> bool:
    flags = (found[1] for found in _FLAG.finditer(clause) if found[1])
    return all(flag in SPELLINGS and SPELLINGS[flag].label for flag in flags)


def _respell(found: re.Match[str]) -> str:
    flag, following = found[1], found[2]
    if not flag:
        return found[0]
    own, rest = SPELLINGS.get(flag) or Spelling(flag[2:].replace("-", "_")), found[0][len(flag) :]
    if _reader == "browser":
        return f"“{own.label or flag[2:].replace('-', ' ')}”{rest}"
    if following in own.values or (following or "").isdecimal():
        return f"{own.keyword}={following if following.isdecimal() else repr(following)}"
    # Unless a value follows, a keyword such as `out` would pass for a word of the sentence.
    return (f"`{own.keyword}`" if own.keyword.isidentifier() and following != "is" else own.keyword) + rest


def _respell_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = respelled(record.getMessage()), ()
    return True


logging.getLogger("verbmotif").addFilter(_respell_record)
