import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.store.crawl import CrawlMemory
from nebel.store.database import Database

steps = st.lists(st.tuples(st.lists(st.sampled_from("abcdefg"), max_size=3), st.booleans()), max_size=12)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(steps)
def test_each_stored_task_is_finished_once_and_in_order_whichever_steps_fail(steps):
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, "crawl.db"))
        added, finished = [], []
        for keys, succeeds in [*steps, *[([], True)] * 7]:
            memory = CrawlMemory(database, "source")
            task = memory.take()
            new = [key for key in keys if memory.add(key)]
            if succeeds:
                memory.commit()
                added += new
                finished += [task.key] if task else []
        assert finished == added and len(set(added)) == len(added)
        assert CrawlMemory(database, "another").get("a") is None
        database.close()


def test_a_task_given_up_comes_back_only_if_it_recurs(database, clock):
    memory = CrawlMemory(database, "source")
    memory.add("page")
    memory.add("index", {"etag": 1}, every=100)
    memory.commit()
    for _ in range(2):
        memory.take().data["etag"] = 2
        memory.postpone(lambda _: None)
    assert memory.take() is None
    clock(100)
    task = memory.take()
    assert (task.key, task.data) == ("index", {"etag": 1})
