from dataclasses import replace

from nebel.discourse.coreference import find_chains, load_classifier
from nebel.discourse.endings import choose_endings
from nebel.discourse.linear import load_linear
from nebel.discourse.stages import Models, read
from tools import train_coreference, train_entities


def test_a_users_entity_model_replaces_the_shipped_one(tmp_path):
    def block(name, kind):
        return f"1\tEle\tO\n2\tviu\tO\n3\t{name}\tB-{kind}\n4\t.\tO\n\n"

    (tmp_path / "names.iob2").write_text(
        (block("Lisboa", "PER") + block("Ana", "LOC") + block("Oi", "ORG")) * 5
    )
    train_entities.main(["pt", str(tmp_path / "names.iob2"), "--models", str(tmp_path)])
    assert [name.type for name in read(["Ele viu Lisboa."], Models("pt", folder=tmp_path)).names] == ["PER"]


def test_the_fitted_classifiers_learn_their_corpus(tmp_path):
    nouns = ["gato", "carro", "livro", "prédio", "barco", "rio"] * 12
    lines = [["Vi", "o", noun, "de", "ferro", "."] for noun in nouns]
    blocks = (
        f"0\tVi\t_\n1\to\t({nouns.index(noun)}\n2\t{noun}\t_\n"
        f"3\tde\t_\n4\tferro\t{nouns.index(noun)})\n5\t.\t_\n\n"
        for noun in nouns
    )
    body = "".join(blocks)
    (tmp_path / "texts.conll").write_text(
        f"#begin document one.xml\n{body}#end document\n" * 10, encoding="utf-8"
    )
    words = "".join(
        f'<word id="w{n}">{word}</word>' for n, word in enumerate(word for line in lines for word in line)
    )
    (tmp_path / "one.words.xml").write_text(f"<words>{words}</words>", encoding="utf-8")
    (tmp_path / "one.markables.xml").write_text(
        '<markables><markable span="w1..w4" np_form="def-np" status="new"/>'
        '<markable span="w7..w10" np_form="def-np" status="associative"/></markables>'
    )
    train_coreference.main([str(tmp_path / "texts.conll"), str(tmp_path), "--models", str(tmp_path)])

    text = next(train_coreference.read_texts(tmp_path / "texts.conll"))
    reading = text.reading
    endings = choose_endings(reading.sentences, reading.mentions, load_linear(tmp_path / "pt-endings.json"))
    chains = find_chains(reading.mentions, endings, load_classifier(tmp_path / "coreference.json"), {})
    text = replace(text, reading=replace(reading, endings=endings))
    assert [set(map(text.place, chain)) for chain in chains] == text.chains
    leaning = load_linear(tmp_path / "descriptions.json").probabilities([["sentence 0"], ["sentence 1"]])[
        :, 1
    ]
    assert leaning[0] < 0.5 < leaning[1]
