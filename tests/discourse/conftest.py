"""Every text in these tests is model-written."""

import pytest

from nebel.analyst import Analyst


@pytest.fixture(scope="session")
def analyst():
    return Analyst()


@pytest.fixture(scope="session")
def story():
    return (
        "Helena Prado visitou Lisboa em maio. O tempo estava bom. "
        "Ela disse que o novo museu da cidade recebe muitos turistas e que os turistas elogiam o museu. "
        "O museu abriu em 2010."
    )
