"""simplemma's word lists, which give each form one lemma whatever its tag."""

from collections.abc import Mapping
from functools import cache


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Empty for a language that simplemma lacks.

    As a trie, kept in the user's cache folder, Portuguese loads at once and takes 100 MB less than as a dict.
    """
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    try:
        return TrieDictionaryFactory().get_dictionary(language)
    except OSError:  # the cache folder is another user's, as under sudo
        return TrieDictionaryFactory(use_disk_cache=False).get_dictionary(language)
    except ValueError:
        return {}
