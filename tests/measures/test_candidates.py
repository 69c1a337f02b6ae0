"""Phrases, from model-written sentences."""

import pytest

from nebel.identity import entry_id
from tests.learning_support import believed, bitext, learn, new_workspace, sentence_pairs

PEOPLE = [
    ("My mother", "Minha mãe"),
    ("The girl", "A menina"),
    ("His sister", "A irmã dele"),
    ("The doctor", "A médica"),
    ("She", "Ela"),
]
SAID = [
    ("{} will give up.", "{} vai desistir."),
    ("{} cannot give up now.", "{} não pode desistir agora."),
    ("{} will give me money.", "{} vai me dar dinheiro."),
    ("{} can give you a book.", "{} pode te dar um livro."),
    ("{} wants to give him time.", "{} quer lhe dar tempo."),
    ("{} is a bridesmaid.", "{} é uma dama de honra."),
    ("{} needs a bridesmaid today.", "{} precisa de uma dama de honra hoje."),
    ("{} will pick it up.", "{} vai buscar."),
    ("{} can pick the cake up today.", "{} pode buscar o bolo hoje."),
    ("{} had a heart attack.", "{} teve um ataque cardíaco."),
    ("{} had two heart attacks.", "{} teve dois ataques cardíacos."),
    ("{} saw Oliver at the end of the road.", "{} viu Oliver no fim da estrada."),
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = new_workspace(tmp_path_factory.mktemp("phrases") / "state", "")
    pairs = [(source.format(who), target.format(quem)) for who, quem in PEOPLE for source, target in SAID]
    learn(workspace, bitext("a", pairs + sentence_pairs(100)))
    return workspace


@pytest.mark.parametrize(
    "pair",
    [
        ("give up", "desistir"),
        ("bridesmaid", "dama de honra"),
        ("pick up", "buscar"),
        ("heart attack", "ataque cardíaco"),
    ],
)
def test_a_phrase_gathers_all_its_forms(workspace, pair):
    (entry,) = (entry for entry in workspace.beliefs() if (entry.source, entry.target) == pair)
    assert (entry.kind, entry.sightings, entry.id) == ("phrase", 10, entry_id(*pair))


def test_pieces_and_fragments_are_no_beliefs(workspace):
    pieces = {
        ("give", "desistir"),
        ("bridesmaid", "honra"),
        ("bridesmaid", "dama"),
        ("attack", "cardíaco"),
        ("heart", "ataque"),
    }
    assert not pieces & believed(workspace)
    assert not {"of the", "at the"} & {source for source, _ in believed(workspace)}
    assert ("give", "dar") in believed(workspace)


def test_names_are_a_kind_of_their_own(workspace):
    assert ("oliver", "oliver") not in believed(workspace)
    assert (
        workspace.database.value("SELECT kind FROM entries WHERE id = ?", [entry_id("oliver", "oliver")])
        == "name"
    )
