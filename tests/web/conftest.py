import threading
from contextlib import ExitStack
from socket import create_server

import pytest
import uvicorn

from nebel.web.app import create_app
from tests.review.conftest import learnt, workspace  # noqa: F401


@pytest.fixture
def serve():
    """Call it to serve a workspace on loopback. It returns the address."""
    with ExitStack() as stack:

        def start(served, token=None):
            listener = stack.enter_context(create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(
                uvicorn.Config(create_app(served, token), lifespan="off", log_config=None)
            )
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start


@pytest.fixture
def site(serve, workspace):  # noqa: F811
    return serve(workspace)
