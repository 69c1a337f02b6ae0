"""Run the daemon, with the real learner, against servers that fail in every known way.

    python -m benchmarks.faults --cycles 1000

Each source is on a server of its own, a share of whose replies are faults. The run goes on until it
has done that many cycles and learnt every good document, and then counts what the store holds.
"""

import argparse
import gzip
import json
import logging
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

from nebel import daemon
from nebel.collect.opensubtitles_api import KEY
from nebel.reports import CycleReport
from nebel.store.documents import Documents
from nebel.workspace import Workspace
from tools.fakes import services
from tools.fakes.server import Answer, Request, Response, Server, Service, closed_port_url
from tools.fakes.texts import sentence_pairs, subtitles

TIMEOUT = 0.5
STALLED_SECONDS = 120


def _trickle(whole: bytes, start: int) -> Iterator[bytes]:
    yield whole[:start]
    for position in range(start, len(whole) - 1):
        time.sleep(TIMEOUT / 5)
        yield whole[position : position + 1]


def _hang() -> Iterator[bytes]:
    time.sleep(2 * TIMEOUT)
    yield b""


FAULTS: dict[str, Callable[[bytes], Answer]] = {
    "500": lambda _: Response(status=500),
    "403": lambda _: Response(status=403),
    "429": lambda _: Response(status=429, headers={"Retry-After": "0.1"}),
    "503 with a date": lambda _: Response(
        status=503, headers={"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"}
    ),
    "hang up": lambda _: [],
    "hang": lambda _: _hang(),
    "not HTTP": lambda _: [b"\x00\xff nonsense\r\n\r\n"],
    "cut short": lambda whole: [whole[:-10]],
    "trickling headers": lambda whole: _trickle(whole, 20),
    "trickling body": lambda whole: _trickle(whole, whole.index(b"\r\n\r\n") + 4),
    "bad gzip": lambda _: Response(b"not gzip", headers={"Content-Encoding": "gzip"}),
}


def _unreliable(service: Service, chance: random.Random, rate: float, count: Counter[str]) -> Service:
    def answer(request: Request) -> Answer:
        good = service(request)
        if chance.random() >= rate or not isinstance(good, Response):
            return good
        count[fault := chance.choice(list(FAULTS))] += 1
        return FAULTS[fault](bytes(good))

    return answer


def _with_bad_pages(commons: services.Commons) -> Service:
    """Some pages are never any good. They come first, so the good ones all lie behind them."""
    bad = {
        "bomb": Response(gzip.compress(bytes(20 * 2**20)), headers={"Content-Encoding": "gzip"}),
        "broken": Response(status=500),
        "gone": Response(status=404),
        "loop": Response(status=302, headers={"Location": "?title=TimedText:loop.webm.pt.srt"}),
        "elsewhere": Response(status=302, headers={"Location": closed_port_url()}),
        "empty": Response(),
        "mismatched": Response(subtitles("another film")[1]),
    }
    pages = {f"TimedText:{name}.webm.pt.srt": response for name, response in bad.items()}
    commons.titles += [*pages, *(title.replace(".pt.", ".en.") for title in pages)]
    return lambda request: pages.get(request.query.get("title", "")) or commons(request)


def _sources(serve: Callable[[Service], str], size: int) -> list[dict[str, Any]]:
    """`size` good documents on each of three sources, and one on Tatoeba."""
    commons = services.Commons(
        [f"TimedText:v{n}.webm.{code}.srt" for n in range(size) for code in ("en", "pt")], 50
    )
    rows = [
        services.subtitle_row(n, code, 2 * n + i)
        for n in range(1, size + 1)
        for i, code in enumerate(["en", "pt-BR"])
    ]
    api = services.OpenSubtitles(rows, quota=10**9)
    api.files_url = serve(api.file)
    films = {10**6 + n: sentence_pairs(f"film {n}", 30) for n in range(size)}
    opus = serve(services.Opus({"/OPUS-OpenSubtitles/v1/moses/en-pt_br.txt.zip": services.moses_zip(films)}))
    api_url = serve(api)
    return [
        {"kind": "commons", "url": serve(_with_bad_pages(commons))},
        {"kind": "opensubtitles", "url": api_url, "vip_url": api_url, "download_hosts": [api.files_url]},
        {
            "kind": "opus",
            "name": "opus",
            "corpus": "OpenSubtitles",
            "catalogue": f"{opus}/opusapi/",
            "url": opus,
        },
        {"kind": "tatoeba", "url": serve(services.Files(services.tatoeba_export(sentence_pairs("t", 300))))},
        {"kind": "commons", "name": "unreachable", "url": closed_port_url()},
    ]


def _settings(sources: list[dict[str, Any]]) -> str:
    blocks = [
        "[[sources]]\ndelay = 0\n"
        + "".join(f"{key} = {json.dumps(value)}\n" for key, value in source.items())
        for source in sources
    ]
    timing = f"[daemon]\ntick = 0.1\nrest = 0\nretry = 0.002\ntimeout = {TIMEOUT}\n"
    return "\n".join(["seed = []", timing, *blocks])


def _usage() -> dict[str, int]:
    """Resident memory, threads and open files, where the system is Linux."""
    if not Path("/proc/self/statm").exists():
        return {}
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    files = len(list(Path("/proc/self/fd").iterdir()))
    return {
        "MiB": pages * os.sysconf("SC_PAGESIZE") >> 20,
        "threads": threading.active_count(),
        "files": files,
    }


def run(folder: Path, cycles: int, rate: float = 0.2) -> dict[str, Any]:
    size, faults, learnt, usage = -(-cycles // 3), Counter[str](), Counter[str](), {}
    good = 3 * size + 1
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, {KEY: services.OpenSubtitles.KEY}))
        stack.enter_context(patch.object(daemon, "CYCLE_DOCUMENTS", 1))  # so that cycles are many
        seeds = iter(range(100))

        def serve(service: Service) -> str:
            unreliable = _unreliable(service, random.Random(next(seeds)), rate, faults)
            return stack.enter_context(Server(unreliable, is_recording=False)).url

        (folder / "nebel.toml").write_text(_settings(_sources(serve, size)))
        workspace = Workspace(folder, "en-pt")
        service = daemon.Daemon(workspace)
        progressed = threading.Event()

        def note(report: CycleReport) -> None:
            learnt.update(outcome.name for outcome in report.outcomes if outcome.status != "set aside")
            if report.outcomes:
                progressed.set()
            if service.cycles % max(1, cycles // 10) == 0:
                usage[service.cycles] = _usage()
                print(f"Cycle {service.cycles}: {usage[service.cycles]}", file=sys.stderr)
            if len(learnt) >= good:
                service.stop()

        def stop_if_stalled() -> None:
            while progressed.wait(STALLED_SECONDS):
                progressed.clear()
            service.stop()

        service.after_cycle.append(note)
        threading.Thread(target=stop_if_stalled, daemon=True).start()
        service.run()
    stored = Counter(document.origin for document in Documents(workspace.database))
    return {
        "cycles": service.cycles,
        "good documents": good,
        "stored": dict(stored),
        "handed over twice": sum(times > 1 for times in learnt.values()),
        "set aside": workspace.status().set_aside,
        "faults": dict(faults),
        "usage by cycle": usage,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=1000)
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        result = run(Path(folder), parser.parse_args().cycles)
    print(json.dumps(result, indent=1))
    raise SystemExit(
        sum(result["stored"].values()) != result["good documents"] or result["handed over twice"] > 0
    )


if __name__ == "__main__":
    main()
