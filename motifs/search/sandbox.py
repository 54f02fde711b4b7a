"""Cypher that may come from anyone: it can read the graph, and nothing else.

The engines' read modes still let a query read files and addresses, so this allows only the tokens that it knows.
"""

import re
from typing import NamedTuple

from verbmotif.cypher.tokens import uncommented
from verbmotif.support.errors import QueryError

_STARTS = {"MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN", "CALL"}
_KEYWORDS = _STARTS | set(
    """ACYCLIC ALL AND ANY AS ASC ASCENDING BY CASE COLLECT CONTAINS COUNT DESC DESCENDING DISTINCT ELSE END ENDS
    EXISTS FALSE IN IS LIMIT NOT NULL OFFSET OR ORDER SHORTEST SKIP STARTS THEN TRAIL TRUE UNION WHEN WHERE
    XOR""".split()  # noqa: SIM905
)
# Of either engine. Each works on its arguments alone.
_FUNCTIONS = set(
    """abs acos allshortestpaths array_concat array_contains array_slice asin atan atan2 avg cardinality cast ceil
    ceiling char_length coalesce concat concat_ws cos count_if date date_part datetime duration elementid end_node
    endnode ends_with exp floor greatest head histogram id ifnull initcap is_acyclic is_trail isempty isnan keys
    label labels last lcase least left length levenshtein list_any_value list_append list_concat list_contains
    list_distinct list_element list_extract list_filter list_has_all list_has_any list_max list_min list_position
    list_prepend list_product list_reduce list_reverse list_reverse_sort list_slice list_sort list_sum
    list_to_string list_transform list_unique ln log log10 log2 lower lpad ltrim map map_extract map_keys map_values
    max md5 min nodes none nullif percentilecont percentiledisc pi pow prefix properties rand random range reduce
    regexp_extract regexp_extract_all regexp_full_match regexp_matches regexp_replace regexp_split_to_array
    relationships rels repeat replace reverse right round rpad rtrim shortestpath sign sin single size split
    split_part sqrt start_node startnode starts_with stdev stdevp string string_split struct_extract substr
    substring suffix sum tail tan timestamp to_bool to_double to_float to_int64 to_string toboolean tofloat
    tofloatornull tointeger tointegerornull tolower tostring tostringornull toupper trim type typeof ucase upper
    valuetype""".split()  # noqa: SIM905
)
# A word that is no keyword passes as a name. These do not, so that no place in either grammar makes them more.
_RESERVED = set(
    """ALTER ATTACH COPY CREATE DELETE DETACH DROP EXPORT FOREACH IMPORT INSERT INSTALL LOAD MERGE REMOVE SET SHOW
    TERMINATE TRANSACTIONS UNINSTALL USE USING YIELD""".split()  # noqa: SIM905
)
_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n]+)
    |(?P<word>[A-Za-z_]\w*)
    |(?P<quoted>`[^`]*`)
    |(?P<value>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\$[A-Za-z_]\w*|\d+(?:\.\d+)?(?:[eE]-?\d+)?(?!\w))
    |(?P<sign>[-+*%^=<>!~|&:,.()\[\]{}]|/(?![/*]))
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# Neo4j undoes these before it looks for quotes, so one could end a string.
_ESCAPE = re.compile(r"\\[uU]")


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def sandboxed(query: str) -> str:
    """The query without comments, on whose ends the engines differ. Run this text, which is the one checked."""
    text = uncommented(query).rstrip("; \t\r\n")
    if escape := _ESCAPE.search(text):
        raise _refusal(text, escape.start(), "write the character itself instead of a \\u escape")
    found = (_Token(str(token.lastgroup), token[0], token.start()) for token in _TOKEN.finditer(text))
    tokens = [token for token in found if token.kind != "space"]
    edge = _Token("edge", "", len(text))
    for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
        if cause := _objection(before, token, after):
            raise _refusal(text, token.place, cause)
    if not tokens:
        raise QueryError("the query has nothing but comments")
    return text


def _objection(before: _Token, token: _Token, after: _Token) -> str | None:
    word = token.text.upper() if token.kind == "word" else None
    if word in _RESERVED:
        return f"{word} is not allowed here, where a query can only read the graph; a name goes in backquotes"
    if before.kind == "edge" and word not in _STARTS:
        return "a query here starts with MATCH, OPTIONAL MATCH, UNWIND, WITH or RETURN"
    if token.text == ";":
        return "give one statement at a time"
    if token.kind == "other":
        return "this is not allowed here: close each quote and comment, and put an unusual name in backquotes"
    if word == "CALL" and after.text not in ("{", "("):
        return "procedures are not allowed here, where a query can only read the graph"
    is_name = token.kind == "quoted" or (word is not None and word not in _KEYWORDS)
    if after.text == "(" and before.text == "." and (word or is_name):
        return "functions of extensions are not allowed here, where a query can only read the graph"
    if after.text == "(" and is_name and token.text.lower() not in _FUNCTIONS:
        return f"{token.text} is not among the functions that are allowed here"
    # Only a keyword stands between two operands, so a name in that place is a clause that we do not know.
    if is_name and after.kind in ("word", "quoted", "value") and after.text.upper() not in _KEYWORDS:
        return f"{token.text} {after.text} is misspelt, or a clause that is not allowed here"
    return None


def _refusal(text: str, place: int, cause: str) -> QueryError:
    start = text.rfind("\n", 0, place) + 1
    line = text[start:].partition("\n")[0].replace("\t", " ")
    return QueryError(f"{cause}\n  {line}\n  {' ' * (place - start)}^")
