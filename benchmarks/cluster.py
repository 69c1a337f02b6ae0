"""Learn the episodes and open text on two Dask workers, and say how much work stays with the writer.

python -m benchmarks.cluster DATA
"""

import sys
import tempfile
import time
from pathlib import Path

from distributed import Client, LocalCluster

from benchmarks.running import OPEN_TEXT, bitext_files, new_workspace


def main(data: Path) -> None:
    paths = [data / "subtitles" / "friends", *bitext_files(data, *OPEN_TEXT)]
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        settings = f'[cluster]\nscheduler = "{cluster.scheduler_address}"\n'
        remote, plain = new_workspace(Path(folder, "remote"), settings), new_workspace(Path(folder, "plain"))

        def clocks() -> tuple[float, float, float]:
            return time.perf_counter(), time.process_time(), sum(client.run(time.process_time).values())

        before = clocks()
        remote.learn(*paths)
        wall, writer, workers = (end - start for start, end in zip(before, clocks(), strict=True))
        plain.learn(*paths)
        lexicons = [[(entry.id, entry.confidence) for entry in one.beliefs()] for one in (remote, plain)]
    print(f"{wall:.1f} s. CPU: writer and scheduler {writer:.1f} s, workers {workers:.1f} s.")
    print(f"Serial share {writer / (writer + workers):.0%}. Same lexicon: {lexicons[0] == lexicons[1]}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
