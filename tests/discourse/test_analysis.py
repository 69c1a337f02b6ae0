import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.discourse.conllu import write_conllu
from nebel.discourse.endings import Ending, possible_endings
from nebel.discourse.marking import mark
from nebel.discourse.pairs import NEAREST, Pairs
from nebel.discourse.stages import Models, read, report
from nebel.errors import UsageError

SALE = ("PT", "vender", "Vivo")


def triples(discourse):
    return [(relation.agent, relation.action, relation.object) for relation in discourse.relations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A PT vendeu a Vivo.", [SALE]),
        ("A Vivo foi vendida pela PT.", [SALE]),
        ("A PT tinha vendido a Vivo.", [SALE]),
        ("A PT acabou de vender a Vivo.", [SALE]),
        ("A Vivo deve ter sido vendida pela PT.", [SALE]),
        ("A PT, que vendeu a Vivo, teve lucro.", [SALE]),
        ("A Vivo, que a PT vendeu, teve lucro.", [SALE]),
        ("A Vivo, vendida pela PT, teve lucro.", [SALE]),
        ("A empresa PT vendeu a operadora TIM.", [("PT", "vender", "TIM")]),
        ("A PT vendeu a Vivo e comprou a Oi.", [SALE, ("PT", "comprar", "Oi")]),
        ("A PT comprou e vendeu a Vivo.", [("PT", "comprar", "Vivo"), SALE]),
        ("A PT e a Telefónica venderam a Vivo.", [SALE, ("Telefónica", "vender", "Vivo")]),
        ("A PT vendeu a Vivo. Depois comprou a Oi.", [SALE, ("PT", "comprar", "Oi")]),
        ("O governo obrigou a PT a vender a Vivo.", [SALE]),
        ("João gosta de Maria.", [("João", "gostar", "Maria")]),
        ("A PT não vendeu a Vivo.", []),
        ("A Vivo nunca foi vendida pela PT.", []),
        ("A PT não quer vender a Vivo.", []),
        ("A PT vendeu as ações da Vivo.", []),
        ("A PT vendeu o prédio.", []),
    ],
)
def test_relations(analyst, text, expected):
    assert triples(analyst.analyze(text)) == expected


@pytest.mark.parametrize(
    ("text", "qualifier"),
    [
        ("A PT vendeu a Vivo.", None),
        ("A PT quer vender a Vivo.", "querer"),
        ("O ministro negou que a PT vendeu a Vivo.", "negar"),
        ("Se a PT vender a Vivo, o mercado cresce.", "se"),
        ("A PT vendeu a Vivo?", "?"),
    ],
)
def test_what_is_not_plain_fact_is_marked(analyst, text, qualifier):
    (relation,) = analyst.analyze(text).relations
    assert (relation.action, relation.qualifier, relation.translation) == ("vender", qualifier, "sell")


def test_pronouns_are_resolved_through_chains(analyst):
    discourse = analyst.analyze("Carlos Mendes chegou ontem. Ele visitou Lisboa.")
    assert [[span.text for span in chain] for chain in discourse.chains] == [["Carlos Mendes", "Ele"]]
    assert triples(discourse) == [("Carlos Mendes", "visitar", "Lisboa")]


def test_a_span_keeps_the_phrase_that_completes_its_noun(analyst):
    text = "O aumento da temperatura preocupa os cientistas. Esse aumento começou em 1950."
    assert [[span.text for span in chain] for chain in analyst.analyze(text).chains] == [
        ["O aumento da temperatura", "Esse aumento"]
    ]


def test_a_span_can_end_only_where_a_phrase_does():
    reading = read(["O diretor do banco (em Lisboa), que saiu."], Models("pt"))
    _, options = next(possible_endings(reading.sentences, reading.mentions))
    assert [reading.sentences[0].quote(0, end) for end in options] == [
        "O diretor",
        "O diretor do banco",
        "O diretor do banco (em Lisboa)",
    ]


@pytest.mark.parametrize(("doubtful", "shown"), [([1], [[0, 2]]), ([0, 1], []), ([0], [[0, 1, 2]])])
def test_a_doubtful_span_links_but_is_shown_only_for_a_pronoun(doubtful, shown):
    reading = read(["Carlos Mendes chegou.", "Ele visitou Lisboa.", "Mendes saiu."], Models("pt"))
    chain = [mention for mention in reading.mentions if mention.start == 0]
    reading.endings.update({m: Ending(m.end, 0.1 if m.sentence in doubtful else 0.9) for m in chain})
    discourse = report(reading, [chain])
    assert [[span.sentence for span in spans] for spans in discourse.chains] == shown
    marked = [number for number, block in enumerate(write_conllu(reading, [chain])) if "Chain=" in block]
    assert marked == [number for numbers in shown for number in numbers]
    assert triples(discourse) == [("Carlos Mendes", "visitar", "Lisboa")]


def test_a_text_with_no_noun_has_no_chains(analyst):
    assert analyst.analyze("Choveu muito.", language="pt").chains == []


def test_two_people_with_one_surname_stay_apart(analyst):
    text = "Carlos Mendes chegou ontem. Paulo Mendes saiu hoje. Carlos Mendes ficou."
    assert [[span.sentence for span in chain] for chain in analyst.analyze(text).chains] == [[0, 2]]


def test_the_capital_that_opens_a_sentence_makes_no_entity(analyst):
    entities = analyst.analyze("Oi, tudo bem? Claro que sim. Vivo em Lisboa.").entities
    assert [entity.text for entity in entities] == ["Lisboa"]


def test_entities_have_types_and_token_offsets(analyst):
    discourse = analyst.analyze("Ana Ribeiro trabalha no Banco do Brasil, em Curitiba.")
    found = [(entity.type, discourse.tokens[0][entity.start : entity.end]) for entity in discourse.entities]
    assert found == [("PER", ["Ana", "Ribeiro"]), ("ORG", ["Banco", "do", "Brasil"]), ("LOC", ["Curitiba"])]


@pytest.mark.parametrize(
    ("text", "lemma", "agent", "thing"),
    [
        ("O menino abriu a porta.", "abrir", "O menino", "a porta"),
        ("A porta foi aberta pelo menino.", "abrir", "pelo menino", "A porta"),
        ("Os preços aumentaram.", "aumentar", None, "Os preços"),
        ("O acidente aconteceu ontem.", "acontecer", None, "O acidente"),
        ("O ministro disse que vai sair.", "dizer", "O ministro", "que vai sair"),
        ("O banco comprou-a ontem.", "comprar", "O banco", "a"),
    ],
)
def test_roles(analyst, text, lemma, agent, thing):
    discourse = analyst.analyze(text)
    (proposition,) = (each for each in discourse.roles if each.lemma == lemma)
    spans = (proposition.arg0, proposition.arg1)
    assert [span and " ".join(discourse.tokens[0][span.start : span.end]) for span in spans] == [agent, thing]


def test_given_tokens_are_kept_whether_split_or_joined(analyst):
    lines = ["A Vivo foi vendida por a PT .", "Ana_Ribeiro gosta do Rio_de_Janeiro ."]
    discourse = analyst.analyze("\n\n".join(lines), tokenized=True)
    assert discourse.tokens == [line.split() for line in lines]
    assert triples(discourse) == [SALE, ("Ana_Ribeiro", "gostar", "Rio_de_Janeiro")]
    assert [(entity.start, entity.end) for entity in discourse.entities if entity.sentence] == [
        (0, 1),
        (3, 4),
    ]


def test_definite_descriptions_are_classed(analyst):
    text = "O presidente da Embraer comprou uma casa. A casa é grande. Ele pintou as paredes."
    text += " A Embraer cresceu. A empresa lucrou."
    statuses = {span.text: span.status for span in analyst.analyze(text).descriptions}
    assert statuses["O presidente da Embraer"] == "new"
    assert statuses["A casa"] == "direct"
    assert statuses["as paredes"] == "associative"
    assert statuses["A empresa"] == "indirect"


def test_words_that_share_a_translation_agree():
    mentions = read(["Um cão latiu.", "O cachorro fugiu."], Models("pt")).mentions
    for lexicon, expected in (
        ({"cão": ["dog"], "cachorro": ["puppy", "dog"]}, True),
        ({"cão": ["dog"]}, False),
    ):
        ((_, _, columns),) = Pairs(mentions, lexicon).blocks()
        assert columns["synonyms"].tolist() == [expected]


def test_a_mention_is_compared_with_a_bounded_number_of_others():
    mentions = read(["Ana viu o gato e o cão."] * 100, Models("pt")).mentions
    pairs = sum(len(first) for first, _, _ in Pairs(mentions, {}).blocks())
    assert len(mentions) < pairs <= NEAREST * len(mentions)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                "A",
                "PT",
                "do",
                "dar-te-ei",
                "vendeu-a",
                "_",
                "São_Paulo",
                "nos",
                ",",
                ".",
                "\n",
                "ele",
                "que",
                "e",
                "(",
                "☃",
            ]
        )
    ),
    st.booleans(),
)
def test_any_text_gives_spans_within_its_sentences(analyst, words, tokenized):
    text = " ".join(["Ana", *words])
    discourse = analyst.analyze(text, language="pt", tokenized=tokenized)
    arguments = [span for each in discourse.roles for span in (each.arg0, each.arg1) if span]
    mentions = [span for chain in discourse.chains for span in chain]
    assert all(
        0 <= s.start < s.end <= len(discourse.tokens[s.sentence])
        for s in discourse.entities + arguments + mentions
    )
    assert len(set(mentions)) == len(mentions)
    assert [
        "".join(token.gap + token.text for token in row) for row in mark(discourse)
    ] == discourse.sentences
    assert analyst.summarize(text, 1, language="pt", tokenized=tokenized)[0].text


@pytest.mark.parametrize(
    ("text", "language", "message"),
    [
        (" \n", None, "empty"),
        ("The bank that she ran was sold to them.", None, "no entity model for English.*--pipeline"),
        ("Hola.", "es", "no parser for Spanish.*--pipeline"),
        ("Olá.", "no such tongue", "not a language"),
        ("casa " * 1001, "pt", "limit is 1,000"),
        ("a" * 5_000_001, "pt", "limit of 5,000,000"),
    ],
    ids=["empty", "English", "Spanish", "no language", "long sentence", "long text"],
)
def test_refusals_name_the_cause(analyst, text, language, message):
    with pytest.raises(UsageError, match=message):
        analyst.analyze(text, language=language)


def test_a_named_pipeline_supplies_what_nebel_lacks(analyst, tmp_path):
    nlp = spacy.blank("en")
    names = [("PERSON", "Mary"), ("GPE", "London"), ("DATE", "yesterday")]
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": kind, "pattern": [{"TEXT": name}]} for kind, name in names]
    )
    nlp.to_disk(tmp_path)
    discourse = analyst.analyze(
        "London was visited by Mary yesterday.", language="en", pipeline=str(tmp_path)
    )
    assert [entity.type for entity in discourse.entities] == ["LOC", "PER"]
    assert triples(discourse) == [("Mary", "visit", "London")]
