"""spaCy's English pipelines use ClearNLP's relations. The rest of Nebel reads Universal Dependencies."""

_RENAMED = {
    "ROOT": "root",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "iobj",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
    "poss": "nmod:poss",
    "neg": "advmod",
    "attr": "xcomp",
    "acomp": "xcomp",
    "oprd": "xcomp",
}
_PREPOSITIONAL = {"prep": "obl", "agent": "obl:agent", "dative": "obl"}
_NOMINAL = frozenset(("nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos"))


def to_universal(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """Rename relations, and hang each preposition on its noun. A copula stays the head of its clause."""
    new_heads, new_labels = heads.copy(), [_RENAMED.get(label, label) for label in labels]
    for noun, preposition in enumerate(heads):
        if labels[noun] == "pobj" and labels[preposition] in _PREPOSITIONAL:
            governor = heads[preposition]
            new_heads[noun] = governor
            new_labels[noun] = "nmod" if labels[governor] in _NOMINAL else _PREPOSITIONAL[labels[preposition]]
            new_heads[preposition], new_labels[preposition] = noun, "case"
    return new_heads, new_labels
