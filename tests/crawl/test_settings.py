import re
import subprocess
import sys

import pytest

from nebel.collect.registry import BUILT_IN, listed_sources
from nebel.settings import Settings, SettingsError, load_settings, write_default_settings


def sources_of(folder, text):
    (folder / "nebel.toml").write_text(text, encoding="utf-8")
    return listed_sources(load_settings(folder), folder)


def test_the_template_changes_no_default_and_can_be_appended_to(tmp_path):
    write_default_settings(tmp_path, "en-es")
    assert load_settings(tmp_path) == Settings()
    template = (tmp_path / "nebel.toml").read_text()
    assert [one.name for one in sources_of(tmp_path, template)] == ["inbox", "tatoeba", "commons"]
    listed = sources_of(tmp_path, template + 'seed = []\n[[sources]]\nkind = "folder"\npath = "films"')
    assert [one.options.path for one in listed] == [tmp_path / "films"]
    write_default_settings(tmp_path, "en-es")
    assert load_settings(tmp_path).seed == []


def test_every_line_of_the_template_is_a_valid_setting(tmp_path):
    write_default_settings(tmp_path, "en-es")
    text = re.sub(r"(?m)^# (\w+ = |\[.*\]$)", r"\1", (tmp_path / "nebel.toml").read_text())
    assert {one.options.kind for one in sources_of(tmp_path, text)} == set(BUILT_IN)
    settings, defaults = load_settings(tmp_path), Settings()
    assert settings.languages == "en-es"
    for name in ("seed", "threshold", "neural", "review", "daemon"):
        assert getattr(settings, name) == getattr(defaults, name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_notepad_may_save_it_any_way_and_paths_start_at_the_workspace(tmp_path, encoding):
    text = "seed = ['builtin', 'traduções.tsv']\r\nthreshold = 1\r\nthesauri = { pt = 'th.dat' }\r\n"
    (tmp_path / "nebel.toml").write_bytes(text.encode(encoding))
    settings = load_settings(tmp_path)
    assert settings.seed == ["builtin", str(tmp_path / "traduções.tsv")]
    assert settings.thesauri == {"pt": tmp_path / "th.dat"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.5", "`treshold`. Did you mean `threshold`?"),
        ("threshold = 80", "`threshold`"),
        ("seed = 'builtin'", "`seed`: Input should be a valid list. Put it in square brackets."),
        ("threshold = '0.9'", "without quotation marks"),
        ("seed = []\nthreshold =\xa00.9", r"'threshold =\xa00.9'"),
        ("[review]\nprot = 1", "`review.prot`. Did you mean `port`?"),
        ("[neural]\nenabled = 'yes'", "`neural.enabled`"),
        ('models = "C:\\Users"', "single quotes"),
        (
            "[[sources]]\nkind = 'tatoeba'\ndealy = 1",
            "block 1: Unknown setting `dealy`. Did you mean `delay`?",
        ),
        ("[[sources]]\nkind = 'folder'\nseed = []", "Move `seed` above"),
        ("[[sources]]\nkind = 'tatoba'", "Unknown kind `tatoba`"),
        ("[[sources]]\npath = 'x'", "`kind` is missing"),
        ("[[sources]]\nkind = 'opus'", "`corpus` is missing"),
        ("[[sources]]\nkind = 'commons'\nurl = 'example.org'", "`url`: Give an address"),
        ("[[sources]]\nkind = 'folder'\nname = 'a'\n" * 2, "Another source is called a"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(SettingsError) as caught:
        sources_of(tmp_path, text)
    assert message in str(caught.value) and str(tmp_path / "nebel.toml") in str(caught.value)


def test_another_package_adds_a_source_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1")
    (tmp_path / "extra-1.dist-info/entry_points.txt").write_text("[nebel.sources]\nwiki = extra_wiki:Wiki")
    (tmp_path / "extra_wiki.py").write_text(
        "from nebel.collect.source import WebOptions\nclass Wiki:\n    Options = WebOptions"
    )
    monkeypatch.syspath_prepend(tmp_path)
    listed = sources_of(tmp_path, "[[sources]]\nkind = 'wiki'\n" * 2)
    assert [(one.name, one.kind.__name__) for one in listed] == [("wiki", "Wiki"), ("wiki-2", "Wiki")]


def test_loading_imports_no_source(tmp_path):
    write_default_settings(tmp_path, None)
    script = "import sys, nebel.settings as s; s.load_settings(s.Path(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    assert "nebel.settings" in modules and not {"requests", "nebel.collect"} & set(modules)
