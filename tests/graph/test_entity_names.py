"""Which entity is the main one, and which names say more than a pronoun."""

import pytest
from builders import story

from verbmotif.graph.entities import entities_of, pronoun_names


@pytest.mark.parametrize("token", [0, 1])
def test_a_word_that_several_verbs_share_counts_once_towards_the_main_entity(token):
    document = story("a", *["come S:Tom#t"] * 3, "sing S:Ann#a", "leave S:Ann#a")
    for verb in document.verbs[:3]:
        verb.sent_idx, verb.ports[0].tok_idx = 0, token
    assert [one.name for one in entities_of(document, document.edges, predicted=False) if one.main] == ["Ann"]


@pytest.mark.parametrize(("name", "shown"), [("our", False), ("These", False), ("US", True), ("Ann", True)])
def test_a_pronoun_is_shown_with_a_name_that_is_none(name, shown):
    (port,) = story("a", "come S:it").ports
    port.pos = "PRP"
    assert pronoun_names([port], [name], predicted=False) == ({0: name} if shown else {})
