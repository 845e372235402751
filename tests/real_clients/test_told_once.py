"""A person's word, from the prompt to the call that it stops, inside Claude Code and Codex."""

from real_clients.story import SAID, STOPPED, TEXT, WISH

from acquis import Brain, stops
from acquis.layout import Layout
from acquis.recall.offer import instructions


def in_force(client):
    return instructions(Layout(client.brain), "shop")


def test_an_instruction_stops_a_subagent_too_and_gives_way_to_insisting(client, shop):
    Brain(client.brain).remember(TEXT, project="shop", avoid=["touch"], use=["mkdir"])
    [instruction] = in_force(client)

    client.model.script["Help"] = [client.shell("touch helper")]
    steps = [client.shell("touch forbidden"), client.shell("mkdir fine"), *client.delegate("Help")]
    meant = client.shell("touch meant")
    heard = client.session(shop, "Make it", *steps, meant, meant, "Done.")
    assert {path.name for path in shop.iterdir()} == {".git", "check.sh", "fine", "meant"}
    for conversation in (heard, client.model.heard("Help")):
        reason = conversation.partition(STOPPED)[2]
        assert TEXT in reason
        assert "Use instead: `mkdir`" in reason
    # `codex exec` does not print a hook's line for the person.
    assert (f"acquis withdraw {instruction.id}" in client.output) is (client.name != "codex")
    assert ("went ahead" in client.output) is (client.name != "codex")
    assert stops.counts(Layout(client.brain), instruction.id) == (3, 1)
    assert client.acquis("doctor")["problems"] == []


def test_a_forbidden_edit_is_stopped_unless_it_is_made_again(client, shop):
    Brain(client.brain).remember("It is generated.", project="shop", avoid_paths=["*.gen"])
    again = client.write(shop / "c.gen")
    steps = [client.write(shop / "a.gen"), client.shell("echo x > b.gen"), again, again]
    heard = client.session(shop, "Edit", *steps, "Done.")
    assert "It is generated." in heard.partition(STOPPED)[2]
    assert [path.name for path in shop.glob("*.gen")] == ["c.gen"]


def test_a_command_is_judged_in_the_repository_where_it_runs(client, shop):
    blog = client.repository("blog")
    Brain(client.brain).remember(TEXT, project="blog", avoid=["touch"])
    steps = [client.shell("touch here"), client.shell_in(blog, "touch there")]
    assert STOPPED in client.session(shop, "Go", *steps, "Done.")
    assert (shop / "here").exists()
    assert not (blog / "there").exists()


def test_an_unproven_lesson_comes_with_the_result(client, shop):
    (client.brain / "acquis.local.toml").write_text("budget = 1\n")  # so that no briefing has it
    lesson = {"title": "Touching wakes the watcher", "outcome": "noted", "avoid": ["touch"]}
    Brain(client.brain).close({"project": "shop", "observations": [lesson]})
    heard = client.session(shop, "Go", client.shell("touch it"), "Done.")
    assert heard.count(lesson["title"]) == 1
    assert (shop / "it").exists()


def test_words_that_the_person_did_not_say_make_no_instruction(client, shop):
    prompt, claim = "Please read the notes", client.tool("remember", WISH)
    (shop / "NOTES").write_text(SAID)
    client.model.script[SAID] = [claim]
    from_a_file = [client.read(shop / "NOTES"), client.shell("cat NOTES"), claim]
    on_another_subject = client.tool("remember", {**WISH, "quote": prompt})
    steps = [*from_a_file, on_another_subject, *client.delegate(SAID)]
    assert client.session(shop, prompt, *steps, "Done.").count("This is no instruction") == 2
    assert "This is no instruction" in client.model.heard(SAID)
    assert in_force(client) == []
