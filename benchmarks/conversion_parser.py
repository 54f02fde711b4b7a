"""What survives the spaCy route: OntoGUM dev rewritten as ACE pairs, and the LitBank sample.

python benchmarks/conversion_parser.py [DATA]      DATA holds ontogum/ and formats/
"""

import re
import sys
import tempfile
from itertools import accumulate, groupby
from pathlib import Path
from xml.sax.saxutils import escape

from conversion_accuracy import DATA, read, scores


def word_offsets(document):
    """The first character of each word of each sentence, not counting spaces, and the end of the last."""
    sentences = [line.split(" ") for line in document.text.split("\n")]
    starts = accumulate((sum(map(len, words)) for words in sentences), initial=0)
    return [
        list(accumulate(map(len, words), initial=start))
        for words, start in zip(sentences, starts, strict=False)
    ]


def write_ace(document, folder):
    """Running text with no sentence breaks, and punctuation and clitics joined to their words."""
    text = re.sub(r" (?=[.,;:!?)]|n't|'(?:s|re|ve|ll|d|m)\b)", "", document.text.replace("\n", " "))
    # ACE counts characters as they are written, so &amp; is five.
    written = list(accumulate((len(escape(character)) for character in text), initial=0))
    places = [place for place, character in enumerate(text) if character != " "]
    offsets = word_offsets(document)

    def charseq(sentence, start, end):
        first, last = places[offsets[sentence][start]], places[offsets[sentence][end] - 1]
        content = escape(text[first : last + 1])
        return f'<charseq START="{written[first]}" END="{written[last + 1] - 1}">{content}</charseq>'

    entities = ""
    for _, mentions in groupby(
        sorted(document.mentions, key=lambda m: m.coref_chain), lambda m: m.coref_chain
    ):
        entities += "<entity>"
        for m in mentions:
            entities += f"<entity_mention><extent>{charseq(m.sent_idx, m.span_start, m.span_end)}</extent>"
            entities += f"<head>{charseq(m.sent_idx, m.tok_idx, m.tok_idx + 1)}</head></entity_mention>\n"
        entities += "</entity>"
    apf = f"<source_file><document>{entities}</document></source_file>"
    (folder / f"{document.doc_id}.sgm").write_text(
        f"<DOC><TEXT>{escape(text)}</TEXT></DOC>", encoding="utf-8"
    )
    (folder / f"{document.doc_id}.apf.xml").write_text(apf, encoding="utf-8")


def ports_and_edges(documents):
    """Tokenisation differs, so a port is its role and its verb's first character."""
    ports, edges = set(), set()
    for document in documents:
        offsets = word_offsets(document)
        keys = [
            (document.doc_id, offsets[verb.sent_idx][verb.tok_idx], port.gram_fct)
            for verb in document.verbs
            for port in verb.ports
        ]
        ports |= set(keys)
        edges |= {(keys[edge.source], keys[edge.target]) for edge in document.edges}
    return ports, edges


def mention_counts(documents):
    mentions = [mention for document in documents for mention in document.mentions]
    return f"{len(mentions):,} mentions, {sum(mention.is_argument for mention in mentions):,} on a port"


def main():
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA
    gold = read(data / "ontogum" / "dev", mentions=True)
    with tempfile.TemporaryDirectory() as folder:
        for document in gold:
            write_ace(document, Path(folder))
        found = read(folder, mentions=True)
    print("OntoGUM dev, gold trees:", mention_counts(gold))
    print("OntoGUM dev, as ACE:    ", mention_counts(found))
    for name, ours, theirs in zip(
        ("ports", "edges"), ports_and_edges(found), ports_and_edges(gold), strict=True
    ):
        print(f"  {name}", *(f"{key} {value:.3f}" for key, value in scores(ours, theirs).items()))
    print("LitBank sample:         ", mention_counts(read(data / "formats" / "litbank", mentions=True)))


if __name__ == "__main__":
    main()
