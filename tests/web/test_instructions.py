"""Instructions on the page."""

import pytest
from support import git, snapshot, vote
from telling import UV, texts

from acquis.layout import Layout
from acquis.session.trying import try_call


def test_one_is_listed_explained_edited_withdrawn_and_approved(visitor, brain, root):
    told = brain.remember(
        f"{UV} <script>", project="shop", avoid=["pip install"], quote="never pip"
    )
    name = told.events[0].pattern_id
    ladder = visitor.open("/")
    assert (f"{UV} <script>" in ladder.text, "script" in ladder.tags) == (True, False)

    page = visitor.request(next(link for link in ladder.links if name in link))
    for part in ("You typed never pip", "Do not run pip install", "Stopped None yet."):
        assert part in page.text
    page = visitor.send(page.form("edit"), lesson="Use uv.")
    assert texts(root) == ["Use uv."]
    page = visitor.send(page.form("withdraw"))
    assert texts(root) == []
    visitor.send(page.form("approve"))
    assert texts(root) == ["Use uv."]


def test_one_that_waits_is_approved_from_the_review_page(visitor, brain, root):
    brain.remember("Run rm -rf build first.", everywhere=True, quote="remove build first")
    page = visitor.open("/review")
    assert "for everywhere, waits because it has a destructive command" in page.text
    visitor.send(page.form("approve"))
    assert texts(root) == ["Run rm -rf build first."]


def test_one_is_added_with_its_triggers_which_can_be_edited(visitor, brain, root):
    vote(brain, "v")
    form = visitor.open("/instructions").form("remember")
    typed = {"lesson": UV, "project": "shop", "avoid": "pip install\r\n\r\npipx", "block": "on"}
    assert "always stops pip install, pipx" in visitor.send(form, **typed).text
    (told,) = brain.status().instructions
    assert (told.project, told.avoid, told.block) == ("shop", ("pip install", "pipx"), True)

    address, fields = visitor.open("/pattern", id=told.id).form("edit")
    del fields["block"]  # as a browser does with a box that is not ticked
    visitor.send((address, fields), avoid="", avoid_paths="*.lock")
    (told,) = brain.status().instructions
    assert (told.text, told.avoid, told.avoid_paths, told.block) == (UV, (), ("*.lock",), False)


@pytest.mark.parametrize("wrong", [{"lesson": " "}, {"avoid": "*"}, {"avoid_paths": "!a"}])
def test_one_that_is_refused_comes_back_as_typed(visitor, brain, wrong):
    typed = {"lesson": UV, "project": "shop", "use": "uv add", "block": "on"} | wrong
    page = visitor.send(visitor.open("/instructions").form("remember"), **typed)
    assert (page.status, brain.status().instructions) == (400, ())
    back = page.form("remember")[1]
    assert {name: back[name] for name in typed} == {name: it.strip() for name, it in typed.items()}


@pytest.mark.parametrize(
    ("kind", "call", "answer"),
    [
        ("command", "cd api && pip install x", "would be stopped. This instruction is not added"),
        ("command", "uv pip install x", "would run"),
        ("command", "echo 1 > poetry.lock", "matches *.lock"),
        ("file", "api/poetry.lock", "matches *.lock"),
        ("file", "api/poetry.toml", "would run"),
        ("command", "make deploy", "matches make deploy, a trigger of never-deploy"),
    ],
)
def test_a_call_is_tried_against_what_is_typed_and_what_holds(
    visitor, brain, root, kind, call, answer
):
    brain.remember("Never deploy.", project="shop", avoid=["make deploy"])
    before = snapshot(root)
    typed = {"lesson": UV, "project": "shop", "avoid": "pip install", "avoid_paths": "*.lock"}
    page = visitor.send(visitor.open("/instructions").form("try"), kind=kind, call=call, **typed)
    assert answer in page.text
    assert typed.items() <= page.form("remember")[1].items()
    assert (snapshot(root), brain.stats().total.calls_stopped) == (before, 0)


def test_an_unsaved_edit_is_tried_in_place_of_the_saved_triggers(visitor, brain):
    told = brain.remember(UV, project="shop", avoid=["pip install"])
    form = visitor.open("/pattern", id=told.events[0].pattern_id).form("try")
    assert "would be stopped" in visitor.send(form, call="pip install x").text
    page = visitor.send(form, call="pip install x", avoid="pipx")
    assert ("would run" in page.text, page.form("edit")[1]["avoid"]) == (True, "pipx")


def test_the_repository_that_the_page_was_started_in_is_offered_and_tried(
    visitor, brain, tmp_path, monkeypatch
):
    git(tmp_path, "init", "blog")
    monkeypatch.chdir(tmp_path / "blog")
    page = visitor.open("/instructions")
    assert "In blog, for all who work on it" in page.text
    assert "It would run in blog." in visitor.send(page.form("try"), call="ls").text


def test_a_trial_for_all_projects_says_which_it_has_not_tried(
    visitor, brain, tmp_path, monkeypatch
):
    git(tmp_path, "init", "blog")
    monkeypatch.chdir(tmp_path / "blog")
    text = visitor.send(visitor.open("/instructions").form("try"), call="ls").text
    assert ("run in blog." in text, "Another project's own triggers" in text) == (True, True)


def test_nothing_is_stopped_in_a_project_that_is_off(visitor, brain):
    name = brain.remember(UV, project="shop", avoid=["pip install"]).events[0].pattern_id
    brain.change_project(project="shop", off=True)
    for page in (visitor.open("/instructions"), visitor.open("/pattern", id=name)):
        text = visitor.send(page.form("try"), call="pip install x", project="shop").text
        assert "It would run in shop. Acquis is switched off for shop." in text


@pytest.mark.parametrize("call", ["git reset --hard", "git push -f", "git clean"])
@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_one_that_is_given_again_is_tried_as_adding_leaves_it(
    visitor, brain, root, call, is_withdrawn
):
    avoid = ["git push -f", "git clean"]
    name = brain.remember("No force.", project="shop", avoid=avoid, block=True).events[0].pattern_id
    if is_withdrawn:
        brain.withdraw(name)
    typed = {"lesson": "no force", "project": "shop", "avoid": "git reset", "use": "git clean"}
    page = visitor.send(visitor.open("/instructions").form("try"), call=call, **typed)
    assert f"{name} says this already" in page.text
    visitor.send(page.form("remember"))
    trial = try_call(Layout(root), ".", line=call, project="shop")
    assert (trial.headline in page.text, " ".join(trial.told.split()) in page.text) == (True, True)


def test_an_old_tab_tries_the_triggers_that_saving_would_leave(visitor, brain):
    name = brain.remember(UV, project="shop", avoid=["pip install"]).events[0].pattern_id
    form = visitor.open("/pattern", id=name).form("try")
    brain.edit(name, avoid=["pipx"])
    assert "would be stopped" in visitor.send(form, call="pipx run x", lesson="Mine.").text


def test_one_of_a_project_that_is_off_is_marked(visitor, brain):
    brain.remember(UV, project="shop", avoid=["pip install"])
    brain.change_project(project="shop", off=True)
    page = visitor.open("/instructions")
    assert "Switched off in shop would stop pip install" in page.text
    assert "In shop, for all" not in page.text
    refusal = visitor.send(page.form("remember"), lesson="Use tabs.", project="shop").text
    assert "acquis project --project shop" in refusal


def test_one_for_all_projects_is_not_tried_in_one_that_is_off(visitor, brain):
    brain.change_project(off=True)
    typed = {"lesson": "No dd.", "avoid": "dd", "call": "dd x"}
    assert (
        "would be stopped" in visitor.send(visitor.open("/instructions").form("try"), **typed).text
    )


def test_an_undo_names_the_file_that_was_changed(brain, root):
    for project in ("shop", "billing"):
        (folder := root / "agent-memory/_instructions" / project).mkdir(parents=True)
        (folder / "generated.md").write_text(f"Leave the generated files of {project} alone.")
    [note] = brain.withdraw("generated", project="billing").notes
    assert note.endswith("acquis approve agent-memory/_instructions/billing/generated.md")
