"""A private project among other people's: it takes nothing of theirs, and syncs come to rest."""

import pytest
from support import acquis, git

from acquis import AcquisError
from acquis.exchange.sync import namesakes

SECRET = "hush"


@pytest.fixture
def rest(me, teammate, remote):
    """One round of syncs; then require that another changes and tells nothing. Returns my notes."""

    def run():
        notes = me.sync().notes
        teammate.sync()
        commits = git(remote, "rev-list", "--all")
        assert (me.sync().events, teammate.sync().events) == ((), ())
        assert git(remote, "rev-list", "--all") == commits
        return " ".join(notes)

    return run


def _teammate_proves(teammate, repository):
    for name in ("api", "portal"):
        teammate.work(repository(f"theirs/{name}", f"bob/{name}"), "vvv")
    teammate.sync()


@pytest.mark.parametrize("how", ["command", "acquis.local.toml", "acquis.toml"])
@pytest.mark.parametrize("first", ["mine", "theirs"])
def test_a_namesake_is_left_alone(me, teammate, repository, remote, pushed, rest, how, first):
    if first == "theirs":
        _teammate_proves(teammate, repository)
        me.sync()
    portal = repository("portal", "acme/portal")
    me.change_project(cwd=portal, private=True) if how == "command" else me.hide(file=how)
    me.work(portal, "vvv", SECRET)
    if first == "mine":
        _teammate_proves(teammate, repository)
    theirs = git(remote, "rev-parse", "main:agent-memory", "main:toolkit", "main:agents")

    assert "shared before" not in rest()
    assert git(remote, "rev-parse", "main:agent-memory", "main:toolkit", "main:agents") == theirs
    assert "jitter" in me.spec()
    assert me.work(portal, lesson=SECRET) == "acme-portal"
    for project, lesson, other in (("portal", "jitter", SECRET), ("acme-portal", SECRET, "jitter")):
        kpi = (me.root / f"agent-memory/debug/{project}/kpi.yml").read_text()
        assert (lesson in kpi, other in kpi) == (True, False)
    history = pushed()
    assert (SECRET in history, "acme" in history) == (False, False)


def test_a_plain_folder_yields_its_name_too(me, teammate, repository, plain, pushed, rest):
    me.hide()
    me.work(portal := plain("portal"), lesson=SECRET)
    _teammate_proves(teammate, repository)
    rest()
    assert me.folders() == ["api", "portal", me.work(portal, lesson=SECRET)]
    assert SECRET not in (me.root / "agent-memory/debug/portal/kpi.yml").read_text() + pushed()


def test_a_clone_of_the_same_repository_keeps_the_name(me, teammate, repository, pushed, rest):
    me.hide()
    me.work(portal := repository("portal", "bob/portal"), lesson=SECRET)
    _teammate_proves(teammate, repository)
    rest()
    assert (me.work(portal, lesson=SECRET), SECRET in pushed()) == ("portal", False)


def test_yielding_goes_on_after_a_kill(me, teammate, repository, monkeypatch, rest):
    me.hide()
    me.work(portal := repository("portal", "acme/portal"), lesson=SECRET)
    _teammate_proves(teammate, repository)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(namesakes, "with_claims", None)
        me.sync()
    rest()
    assert me.work(portal, lesson=SECRET) == "acme-portal"
    assert me.folders() == ["acme-portal", "api", "portal"]


@pytest.mark.parametrize("since", ["vvv", "rrr"])
def test_what_was_pushed_stands_and_what_is_new_stays(
    me, teammate, repository, remote, pushed, rest, since
):
    me.work(portal := repository("portal", "acme/portal"), "vvv")
    me.work(blog := repository("blog", "acme/blog"), "vvv")
    me.work(blog, "vvv", "backoff")
    me.work(portal, "v", SECRET[::-1])
    me.sync()
    commits = git(remote, "rev-list", "--all")
    for lesson in (SECRET, "backoff", SECRET[::-1]):
        me.work(portal, "vvv", lesson)
    me.change_project(cwd=portal, private=True)
    me.work(portal, since)

    assert "shared before" in rest()
    assert git(remote, "rev-list", "--all") == commits
    assert ("jitter" in me.spec(), "backoff" in me.spec()) == (True, False)

    teammate.work(portal, "rrr")
    teammate.sync()
    rest()
    assert "jitter" not in me.spec() + teammate.spec()
    assert SECRET not in pushed()


def test_what_was_pushed_can_still_be_withdrawn_for_all(me, teammate, repository, pushed, rest):
    me.work(portal := repository("portal", "acme/portal"), "vvv")
    me.sync()
    me.work(portal, "vvv", SECRET)
    me.hide()
    for lesson in ("jitter", SECRET):
        me.withdraw(lesson)
    rest()
    assert "status: withdrawn" in next(teammate.root.glob("toolkit/*/jitter.md")).read_text()
    assert SECRET not in pushed()


@pytest.mark.parametrize("table_first", [True, False])
@pytest.mark.parametrize(
    "typed",
    [
        *("acme/portal", "example.com/acme/portal", "git@example.com:acme/portal.git"),
        *("https://example.com/Acme/portal/", "{code}/work/checkout", "{code}/work/", "~/link"),
    ],
)
def test_a_table_may_name_a_remote_or_a_path(
    me, repository, pushed, tmp_path, scratch_home, typed, table_first
):
    portal, typed = repository("work/checkout", "acme/portal"), typed.format(code=tmp_path / "code")
    (scratch_home / "link").symlink_to(portal)
    if table_first:
        me.hide(f'"{typed}"')
        assert f'[projects."{typed}"]' in me.describe_project(cwd=portal).why_private
    else:
        me.work(portal, "vvv", SECRET)
        me.hide(f'"{typed}"')
    me.work(portal, lesson=SECRET)
    me.work(repository("blog", "bob/blog"))
    history = pushed()
    assert (SECRET in history, "acme" in history, "jitter" in history) == (False, False, True)
    assert me.check() == []


def test_a_remote_is_matched_by_its_claim_alone(me, repository, pushed):
    me.work(repository("portal", "acme/portal"), lesson=SECRET)
    (me.root / ".acquis/checkouts.json").unlink()
    me.hide('"acme/portal"')
    assert SECRET not in pushed()


@pytest.mark.parametrize("typed", ["portl", '"acme/Portl"', '"acne/portal"', '"code/checkout"'])
def test_a_near_miss_stops_the_push(me, repository, remote, pushed, typed):
    me.work(repository("checkout", "acme/portal"), "vvv", SECRET)
    me.hide(typed)
    commits = git(remote, "rev-list", "--all")
    done = acquis("sync", "--brain", me.root, expect=1)
    assert git(remote, "rev-list", "--all") == commits
    assert f"[projects.{typed}] matches no project. Did you mean" in done.stderr
    me.hide()
    assert SECRET not in pushed()


def test_a_table_for_a_project_to_come_stops_nothing(me, repository, pushed):
    me.work(app := repository("app", "acme/app"))
    me.hide("ledger")
    assert "[projects.ledger] matches no project" in me.sync().notes[0]
    me.hide("api")
    me.sync()
    me.work(app, lesson="more")
    with pytest.raises(AcquisError, match="--shared"):
        me.sync()
    me.change_project(cwd=app, private=False)
    assert "more" in pushed()


@pytest.mark.parametrize(
    "text", ["private = true", 'private_projects = ["portal"]', "[portal]\nprivate = true"]
)
def test_privacy_outside_a_table_stops_the_push(me, repository, remote, text):
    me.work(repository("portal", "acme/portal"), lesson=SECRET)
    me.set(text)
    with pytest.raises(AcquisError, match="keeps nothing private"):
        me.sync()
    assert SECRET not in git(remote, "log", "--all", "--patch")
