"""The benchmark of wrong denials takes none for right unread."""

from benchmarks.triggers import Denial, unread


def test_a_new_denial_fails_it_until_it_is_read():
    found = [Denial("No pip.", "pip install x"), Denial("No sudo.", "sudo ls")]
    read = set(unread(found, set()).detail.split())
    assert not unread(found, read).misses

    figure = unread([*found, Denial("No pip.", "pip --help")], read)
    assert figure.misses
    assert figure.value == 2
    assert "No sudo." not in figure.detail
