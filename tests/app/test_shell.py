import os
import select
import subprocess
import sys

import pytest
from builders import put, story
from prompt_toolkit.document import Document

from verbmotif.api.graph import Graph
from verbmotif.cli.cypher.shell import Session
from verbmotif.cli.cypher.shell_input import completer


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("shell") / "store.db")
    with Graph(path) as graph:
        put(graph, [story("crime", "arrest S:police D:thief#1", "charge D:him#1")])
    return path


def test_a_script_runs_on_after_an_error(store, cli):
    script = """
        // a comment; and an empty line

        :format csv
        :param verb=arrest
        MATCH (v:Verb {lemma: $verb}) // not the end;
        RETURN v.frame + ';
        ' AS frame; /* the end */
        MATCH (v:Verb) DETACH DELETE v;
        what-nxt
        :frobnicate
        what-next role=D
        MATCH (v:Verb) RETURN count(*) AS verbs
    """
    result = cli("shell", "--db", store, input=script, status=1)
    assert result.stdout.split() == ["frame", '"SD;', '"', "verb,role,links", "charge,D,1", "verbs", "2"]
    for hint in ("--write", "did you mean what-next", ":help"):
        assert hint in result.stderr
    assert "nothing" not in cli("shell", "--db", store, input=":list\n:help\n:quit\nnothing;").output


def test_ctrl_c_ends_a_script(store, cli, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Session, "_query", interrupted)
    assert "Cypher" not in cli("shell", "--db", store, input="verbs\n:help", status=130).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("what-", ["what-before", "what-next"]),
        ("what-next v", ["verb="]),
        (":par", ["param"]),
        ("MATCH (v:P", ["Port", "PredictedEntity"]),
        ("MATCH (v:Port)-[:P", ["PREDICTED"]),
        ("MATCH (p:Port) RETURN p.gram", ["gramFct"]),
        ("MATCH (p) ret", ["RETURN"]),
    ],
)
def test_completion_fits_the_place(typed, offered):
    assert [found.text for found in completer().get_completions(Document(typed), None)] == offered


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_history_outlasts_the_shell(store, tmp_path):
    def converse(*turns):
        ours, theirs = os.openpty()
        environment = os.environ | {
            "XDG_DATA_HOME": str(tmp_path),
            "PROMPT_TOOLKIT_NO_CPR": "1",
            "TERM": "xterm",
        }
        command = [sys.executable, "-m", "verbmotif", "shell", "--db", store]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as shell:
            try:
                seen = b""
                for awaited, keys in turns:
                    while awaited not in seen:
                        assert select.select([ours], [], [], 120)[0], seen
                        seen += os.read(ours, 4096)
                    seen = seen.partition(awaited)[2]
                    os.write(ours, keys)
                assert shell.wait(120) == 0
            finally:
                shell.kill()
                os.close(ours)
                os.close(theirs)

    leave = [(b"charge", b""), (b"verbmotif>", b"\x04")]
    converse((b"verbmotif>", b"what-n\t"), (b"ext", b" verb=arrest\r"), *leave)
    converse((b"verbmotif>", b"\x1b[A"), (b"verb=arrest", b"\r"), *leave)
