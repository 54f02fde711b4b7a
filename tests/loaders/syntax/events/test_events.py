"""What the default finds in raw text. The sentences and their values are model-written."""

import pytest

from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.pieces import RawText

pytestmark = pytest.mark.usefixtures("parser")


def document_of(text, **options):
    options = ReadOptions(**options)
    raw = RawText("a.txt", 1, "a", text)
    (document,) = raw.to_documents(parse_text(text, options, "a.txt"), options, ReadReport())
    return document


def events(text, **options):
    verbs = document_of(text, **options).verbs
    return "; ".join(" ".join([v.label, *(f"{p.gram_fct}:{p.tok}" for p in v.ports)]) for v in verbs)


def cases(table):
    return pytest.mark.parametrize(
        ("text", "expected"), [line.split(" => ") for line in table.strip().split("\n")]
    )


@cases("""
He was tried, convicted and hanged. => try D:He; convict D:He; hang D:He
She was educated at Oxford and graduated in 1950. => educate D:She; graduate S:She
Born in Kiev, she studied law. => bear D:she; study S:she D:law
Ann Lee (born 4 May 1970) is a singer. => bear D:Lee
Izabella Scorupco (born Izabela Dorota Skorupko, June 4, 1970) is a Polish actress. => bear D:Scorupco
Having lost the war, the king fled. => lose D:war S:king; flee S:king
The man arrested on Friday confessed. => arrest D:man; confess S:man
The woman sitting by the door laughed. => sit S:woman; laugh S:woman
They accused him of stealing the horse. => accuse S:They D:him; steal S:him D:horse
He was the first man to climb the mountain. => climb S:man D:mountain
His attempt to open the door failed. => open S:His D:door; fail S:attempt
She wrote, produced and directed the film. => write S:She D:film; produce S:She D:film; direct S:She D:film
He left and took the key. => leave S:He; take S:He D:key
He did not call but wrote a letter. => not call S:He; write S:He D:letter
He coughed and opened it. => cough S:He; open S:He D:it
He was knighted and honoured by the queen. => knight D:He S:queen; honor D:He S:queen
The police caught him stealing apples. => catch S:police D:him; steal S:him D:apples
He read the letter and smiled. => read S:He D:letter; smile S:He
The man whom they arrested escaped. => arrest D:man S:they; escape S:man
The book she wrote sold well. => write D:book S:she; sell S:book
The day she died, it rained. => die S:she
""")
def test_shared_arguments(text, expected):
    assert events(text) == expected


@cases("""
The mayor called on the workers to leave. => call S:mayor; leave S:workers
We waited for her to finish the song. => wait S:We; finish S:her D:song
The duke petitioned the king to pardon the thief. => petition S:duke D:king; pardon S:king D:thief
To save time, the captain ordered the men ashore. => save D:time S:captain; order S:captain D:men
It pained her to see the house. => pain D:her; see S:her D:house
She assisted the doctor in opening the clinic. => assist S:She D:doctor; open S:doctor D:clinic
The law was changed in 1950 to please the farmers. => change D:law; please D:farmers
The wall was built in 1950 to protect the town. => build D:wall; protect S:wall D:town
An attempt was made to save the ship. => make D:attempt; save D:ship
The scenes were shot in Ireland, using real soldiers. => shoot D:scenes; use D:soldiers
He suggested selling the farm. => suggest S:He; sell D:farm
She supported the right to carry arms. => support S:She D:right; carry D:arms
As noted above, the king left Paris. => leave S:king D:Paris
It is no use telling him. => tell I:him
He was knighted in 1920 and appointed governor. => knight D:He; appoint D:He
She turned her back on the crowd. => turn S:She D:back
They sent her back to school. => send back S:They D:her
""")
def test_an_unspoken_subject_is_not_always_the_one_before(text, expected):
    assert events(text) == expected


@cases("""
They forbade him from leaving. => forbid S:They D:him; not leave S:him
He no longer wrote verse. => not write S:He D:verse
She writes no more. => not write S:She
He neither smoked nor drank. => not smoke S:He; not drink S:He
Neither Tom nor Ann came. => not come S:Tom
He did not come, nor did she call. => not come S:He; not call S:she
Nobody spoke or moved. => not speak S:Nobody; not move S:Nobody
She saw nothing. => not see S:She D:nothing
No ship reached the port. => not reach S:ship D:port
He did not eat or drink. => not eat S:He; not drink S:He
She never married or had children. => not marry S:She; not have S:She D:children
She never wrote, called or visited. => not write S:She; not call S:She; not visit S:She
Not one soldier survived. => not survive S:soldier
Not until midnight did he arrive. => arrive S:he
He failed to arrive. => fail S:He; not arrive S:He
She refused to sign the letter. => refuse S:She; not sign S:She D:letter
She did not manage to escape. => not manage S:She; not escape S:She
He left without paying the bill. => leave S:He; not pay S:He D:bill
He did not eat but drank. => not eat S:He; drink S:He
She never married and died young. => not marry S:She; die S:She
He never failed to come. => not fail S:He; come S:He
She did not want to go. => not want S:She; go S:She
He not only sang but also danced. => sing S:He; dance S:He
He ate nothing but bread. => eat S:He D:nothing
“Never!” shouted Mr. Brown. => shout S:Brown
""")
def test_negation(text, expected):
    assert events(text) == expected


@cases("""
She gave it up. => give up S:She D:it
He passed away in 1990. => pass away S:He
She came back. => come back S:She
She looked at the door. => look S:She
She co-founded a bank and co-wrote a book. => co-found S:She D:bank; co-write S:She D:book
They re-elected her. They reelected him. => reelect S:They D:her; reelect S:They D:him
He re-signed with the club. => re-sign S:He
She fine-tuned the engine. => fine-tune S:She D:engine
He guest-starred in the show. => guest-star S:He
His ex-wife liked the well-known song. => like S:ex-wife D:song
She was swinging her arms. => swing S:She D:arms
He lay on the bed. She laid the table. => lie S:He; lay S:She D:table
They found it. She founded it. => find S:They D:it; found S:She D:it
She analysed the colours and honoured him. => analyze S:She D:colours; honor S:She D:him
The murder was committed at night. => commit D:murder
The report was prepared in 2001. => prepare D:report
The calls were routed through London. => route D:calls
She wound the clock. => wind S:She D:clock
She was interested in art and bought it. => buy S:She D:it
""")
def test_labels(text, expected):
    assert events(text) == expected


@cases("""
"Why?" asked Tom. => ask S:Tom
'Come in,' whispered her mother. => whisper S:mother
"No," answered the girl, smiling. => answer S:girl; smile S:girl
"Yes," he said, and asked the boy. => say S:he; ask S:he I:boy
She found it hard to sleep. => find S:She; sleep S:She
It turned out that she knew. => know S:she
It surprised me that he came. => surprise D:me; come S:he
It took him an hour to finish. => take D:him
She found it in the drawer. => find S:She D:it
The president _ a former lawyer _ signed the bill. => sign S:president D:bill
``We won,'' said the coach. => win S:We; say S:coach
""")
def test_speakers_and_words_that_are_no_arguments(text, expected):
    assert events(text) == expected


@cases("""
She managed to escape. => actual actual
He had to leave. => actual actual
He would later become king. => actual
She said he left. => actual actual
She wanted to marry him. => actual wished
He went to Rome to study law. => actual wished
She hopes that he wins. => actual wished
He asked to leave. => actual wished
He was accused of murdering his wife. => actual possible
He may leave. => possible
I think he left. => actual possible
If she leaves, he will follow. => conditional future
Had she known, she would have stayed. => conditional conditional
Close the door! => ordered
The train is leaving, so take the bus. => actual ordered
The king hopes to sell the castle near the river, and leave the country. => actual wished wished
He told her to leave. => actual ordered
He must leave and find work. => ordered ordered
Did he leave? => asked
She asked whether he had left. => actual asked
She is going to leave. => actual future
""")
def test_modality(text, expected):
    assert " ".join(verb.modality for verb in document_of(text).verbs) == expected


def test_basic_arguments_take_the_parsers_lemmas_and_roles():
    text = 'He was arrested and charged. She recognised him. "Go home!" cried the widow.'
    assert events(text, arguments="basic") == "arrest D:He; recognise S:She D:him; cry D:widow"
    assert events(text) == "arrest D:He; charge D:He; recognize S:She D:him; cry S:widow"


def test_written_conllu_reads_back_as_the_same_events(one):
    document = document_of(
        "He was arrested and charged by the police. She did not give it up, and wanted to leave. "
        "The man who fine-tuned the engine never married. Nobody came. He ate nothing but bread."
    )

    def said(of):
        return [(v.label, v.modality, [(p.gram_fct, p.tok_idx) for p in v.ports]) for v in of.verbs]

    assert len(document.verbs) == 9
    assert said(one(corefud_bytes(document))) == said(document)


def test_tokens_are_as_written_though_the_parser_saw_other_words():
    text = "``Co-written to-day,'' said his ex\u2011wife _ twice."
    sentences, offsets = parse_text(text, ReadOptions(), "a.txt")
    forms = [token.form for sentence in sentences for token in sentence.tokens]
    assert forms == [text[first : last + 1] for first, last in offsets]
    assert forms == [
        "``",
        "Co-written",
        "to-day",
        ",",
        "''",
        "said",
        "his",
        "ex\u2011wife",
        "_",
        "twice",
        ".",
    ]
