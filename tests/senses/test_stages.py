import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.senses.knowledge import Context, source_facts, target_facts
from nebel.senses.labelling import Link, Occurrence, label
from nebel.senses.learning import Examples, learnable, train
from nebel.senses.model import Model
from nebel.senses.rules import Rule, first_match
from nebel.senses.sentences import Reader, Tree
from nebel.senses.wordnet import WordNet


def read(text, language="en"):
    return Reader(language).read([text])[0]


def occurrence(english, word, portuguese, links, work=0):
    source, target = read(english), read(portuguese, "pt")
    found = [Link(source.forms.index(a), target.forms.index(b), posterior) for a, b, posterior in links]
    return Occurrence(source, source.lemmas.index(word), target, found, work)


def senses(occurrences, standings):
    return [found and found.sense for found in label(occurrences, standings)]


def test_a_sense_needs_a_belief_a_sure_link_or_two_works():
    def bought(posterior, work):
        return occurrence(
            "I got a car.", "get", "Eu comprei um carro.", [("got", "comprei", posterior)], work
        )

    assert senses([bought(0.8, 1), bought(0.8, 1)], {}) == [None, None]
    assert senses([bought(0.8, 1), bought(0.8, 2)], {}) == ["comprar", "comprar"]
    assert senses([bought(0.99, 1)], {}) == ["comprar"]
    assert senses([bought(0.5, 1)], {"get": {"comprar": True}}) == ["comprar"]
    assert senses([bought(0.99, 1), bought(0.99, 2)], {"get": {"comprar": False}}) == [None, None]


def test_position_finds_an_unlinked_sense_that_no_other_word_claims():
    linked = [
        occurrence("I know it.", "know", "Eu sei disso.", [("know", "sei", 1)], work) for work in (1, 2)
    ]
    free = occurrence("I know it.", "know", "Eu sei disso.", [])
    claimed = occurrence("I know, I remember.", "know", "Eu sei, claro.", [("remember", "sei", 0.9)])
    far = occurrence("I know the old man from the shop.", "know", "O velho da loja é tudo o que eu sei.", [])
    assert senses([*linked, free, claimed, far], {"know": {"saber": True}})[2:] == ["saber", None, None]


def test_a_link_to_an_auxiliary_passes_to_its_verb():
    found = occurrence("I am coming in.", "come", "Eu vou entrar.", [("coming", "vou", 0.99)])
    assert senses([found], {"come": {"ir": True}, "come in": {"entrar": True}}) == ["entrar"]


def test_a_phrasal_verb_is_labelled_through_its_particle():
    found = occurrence("The rabbit got away.", "get", "O coelho fugiu.", [("away", "fugiu", 0.9)])
    assert senses([found], {"get away": {"fugir": True}}) == ["fugir"]
    assert senses([found], {}) == [None]


def test_all_twelve_sources_speak(wordnet_folder):
    wordnet, sentence = WordNet(wordnet_folder), read("The young doctor picked up the nurse.")
    sentence.tree = Tree(
        [2, 2, 3, 3, 3, 6, 3, 3], ["det", "amod", "nsubj", "root", "prt", "det", "obj", "punct"]
    )
    facts = source_facts(Context(sentence, 3), wordnet)
    facts += source_facts(Context(read("The bank keeps my money."), 1), wordnet)
    facts += target_facts(read("O médico buscou a enfermeira.", "pt"), 2, {"buscar"})
    assert set(facts) >= {
        "has_bag nurse",
        "has_bigram young doctor",
        "has_pos left_1 NOUN",
        "has_narrow left_2 young",
        "has_collocation noun_right nurse",
        "has_rel subject doctor",
        "has_related_pair doctor young",
        "has_overlapping bank_2",
        "satisfy_restriction person person",
        "has_rel object ?\tis_a ? professional",
        "has_expression pick_up",
        "has_bag_trns enfermeira",
        "has_narrow_trns left_1 médico",
    }
    assert not any("busc" in fact for fact in facts)


def test_wordnet_finds_first_last_and_missing_words(wordnet_folder):
    wordnet = WordNet(wordnet_folder)
    assert wordnet.classes("doctor", "NOUN") == ["person", "doctor", "professional", "entity"]
    words = ("a", "ban", "bank", "professional", "zebra", "é")
    assert [len(wordnet.synsets(word, "NOUN")) for word in words] == [0, 0, 2, 1, 0, 0]


def test_induction_finds_a_conjunction_whose_literals_share_a_variable():
    food, mine = "has_rel object ?\tis_a ? food", "has_rel object ?\thas_related_pair ? my"
    facts = [[food, mine], [food], [mine], ["has_bag it"]] * 10
    examples = Examples(facts, ["comer", "levar", "levar", "levar"] * 10)
    model = train(examples)
    (rule,) = (rule for rule in model.rules if rule.sense == "comer")
    assert str(rule) == "sense(A, comer) :- has_rel(A, object, B), has_related_pair(A, B, my), is_a(B, food)."
    assert (rule.covered, rule.precision) == (10, 1)
    assert [model.best(each) for each in facts[:3]] == ["comer", "levar", "levar"]


def test_constants_are_quoted():
    rule = Rule("ir embora", ("has_bag n't", "has_bag ?"), 1, 1)
    assert str(rule) == r"sense(A, 'ir embora') :- has_bag(A, 'n\'t'), has_bag(A, '?')."


EXAMPLE = st.tuples(
    st.sets(st.sampled_from([f"has_bag {n}" for n in range(6)]), min_size=1), st.sampled_from("abc")
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(EXAMPLE, max_size=60))
def test_rules_count_truly_and_a_stored_model_decides_alike(drawn):
    drawn += [({"has_bag 0"}, "a"), ({"has_bag 1"}, "b")] * 3
    examples = Examples([sorted(facts) for facts, _ in drawn], [sense for _, sense in drawn])
    model = train(examples)
    taken = [
        (first_match(model.rules, facts), sense)
        for facts, sense in drawn
        if sense in learnable(examples.senses)
    ]
    for rule in model.rules:
        own = [sense for taker, sense in taken if taker is rule]
        assert (rule.covered, rule.right) == (len(own), own.count(rule.sense))
    stored, decided = Model.unpack(model.pack()).decide(examples.facts[0]), model.decide(examples.facts[0])
    assert np.allclose(list(stored.probabilities.values()), list(decided.probabilities.values()), atol=1e-5)
