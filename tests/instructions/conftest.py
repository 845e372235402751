import pytest


@pytest.fixture
def told(brain):
    """Give an instruction in shop, and return its id."""

    def give(text="Use uv, never pip.", **options):
        where = {} if options.get("everywhere") or "cwd" in options else {"project": "shop"}
        return brain.remember(text, **where | options).events[-1].pattern_id

    return give
