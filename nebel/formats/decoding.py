"""Bytes to text."""

from collections.abc import Iterable

import chardet

_UTF = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")

# Left free, a detector takes short Portuguese for Cyrillic, so it chooses only among these.
_LANGUAGES_BY_CODE_PAGES = {
    "cp1252": "af br ca cy da de en es eu fi fr ga gl id is it la ms nb nl nn no pt sq sv sw tl und",
    "cp1250 iso8859-2": "bs cs hr hu pl ro sk sl sr",
    "cp1251 koi8-r": "be bg mk ru sr",
    "cp1251 koi8-u": "uk",
    "cp1253 iso8859-7": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "iso8859-3": "eo mt",
    "cp932 euc_jis_2004": "ja",
    "cp949": "ko",
    "gb18030 big5hkscs": "zh",
}


def decode(content: bytes, languages: Iterable[str]) -> str:
    """Bytes that do not fit the encoding become U+FFFD."""
    return content.decode(encoding_of(content, languages), errors="replace")


def encoding_of(content: bytes, languages: Iterable[str]) -> str:
    """UTF, or a code page of `languages` (ISO 639 codes)."""
    wanted = set(languages)
    code_pages = [
        page
        for pages, users in _LANGUAGES_BY_CODE_PAGES.items()
        if wanted.intersection(users.split())
        for page in pages.split()
    ]
    detected = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        compat_names=False,
        include_encodings=[*_UTF, *code_pages],
        no_match_encoding="utf-8",
    )
    return detected["encoding"] or "utf-8"
