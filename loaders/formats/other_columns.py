"""Name the column layouts that have no reader, so that they are refused for their true cause."""

import re

_INTEGER = re.compile(r"-?\d+")


def head_column(rows: list[list[str]]) -> int | None:
    """The column, from 1, in which each token of a sentence has the number of its head."""
    for column in range(3, min(map(len, rows))):
        cells = [row[column] for row in rows]
        numbers = all(cell.isdecimal() and len(cell) < 6 and int(cell) <= len(rows) for cell in cells)
        if numbers and "0" in cells and len(set(cells)) > 1:
            return column + 1
    return None


def starts_with_token_number(row: list[str]) -> bool:
    """CoNLL-2012 starts with a document, a part and a token number. Its short form has three columns."""
    return len(row) > 3 and row[0].isdecimal() and not all(map(_INTEGER.fullmatch, row[1:3]))


def unread_layout(rows: list[list[str]]) -> str:
    """The cause for refusing a sentence whose rows start with token numbers."""
    width, heads = len(rows[0]), head_column(rows)
    has_chains = any("(" in row[-1] or ")" in row[-1] for row in rows)
    if width == 7 and rows[0][5].isdecimal() and not has_chains:
        return (
            "seven columns with dependencies, as in CoreNLP's conll output, are not read: "
            "run CoreNLP with -outputFormat json, xml or conllu"
        )
    layout = f"dependency columns (heads in column {heads} of {width})" if heads else f"{width} columns"
    return (
        f"{layout} that start with a token number are neither CoNLL-2012 nor CoNLL-U: "
        "convert the file to CoNLL-U's ten columns, with any coreference as Entity= in the last"
    )
