import pytest
from support import report


@pytest.fixture
def learn(brain):
    """Report patterns, given as id="title", for debug on shop."""

    def learn(outcome="noted", **titles):
        said = [
            {"pattern_id": name.replace("_", "-"), "title": title, "outcome": outcome}
            for name, title in titles.items()
        ]
        return brain.close(report() | {"observations": said})

    return learn


@pytest.fixture
def ids(brain):
    """The ids that a query finds, for debug on shop unless told otherwise."""

    def ids(query, **who):
        return [
            hit.pattern_id
            for hit in brain.recall(query, **{"agent": "debug", "project": "shop"} | who)
        ]

    return ids
