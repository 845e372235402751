"""What the page says is so: of scores, of filters, and of what came through the hooks."""

import shlex

from hooks.player import Player
from playwright.sync_api import expect
from support import acquis, replace_in, report, vote

from acquis.demo import play


def test_the_plot_rises_and_falls_with_a_vote_that_was_changed(brain, page, at):
    outcomes = ["validated"] * 3 + ["rejected"]
    for day, (session, outcome) in enumerate(zip("ABCA", outcomes, strict=True), 1):
        brain.close(report(outcome, session=session, at=f"2026-03-0{day}"))
    page.goto(at("/pattern?id=jitter"))
    marks = page.locator(".strip .mark").all()
    one, two, three, fallen = (mark.bounding_box()["y"] for mark in marks)
    assert fallen > one > two > three
    for said in ("now 0.00", "score 0.00", "rejection counts double", "replaced by a later vote"):
        expect(page.get_by_role("main")).to_contain_text(said)


def test_the_menus_and_the_search_describe_the_list_under_them(brain, page, at):
    vote(brain, "vvv", "shared", lesson="Restart kafka.")
    vote(brain, "v", "own", agent="ops", lesson="Drain kafka, then redis.")
    menu, rows = page.get_by_label("Agent", exact=True), page.get_by_role("listitem")
    page.goto(at("/"))
    for agent in ("ops", "debug"):
        menu.select_option(agent)
        with page.expect_navigation():
            page.get_by_role("button", name="Show").click()
    for agent, listed in (("ops", ["About own"]), ("", ["About shared", "About own"])):
        page.go_back()
        expect(rows).to_contain_text(listed)
        expect(menu).to_have_value(agent)

    page.goto(at("/?layer=L3a"))
    for words, found in (("kafka", 2), ("kafka redis", 1), ("restart redis", 0)):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(rows).to_have_count(found)


def test_what_the_hooks_saw_is_counted_marked_and_open_to_decisions(
    brain, root, page, at, tmp_path
):
    (shop := tmp_path / "shop").mkdir()
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    for session in ("one", "two"):
        (agent := Player(root, shop, session=session)).start()
        agent.before("pip install x")
        agent.run("npm test", 1, 'npm error Missing script: "test"')
        agent.run("npm run test:unit")
        agent.stop()
    page.goto(at("/"))
    figures = page.get_by_role("region", name="What the memory did").locator("b")
    usage = brain.stats().total
    expect(figures).to_have_text(
        ["2", f"{usage.lessons_shown}", "2", "1", f"{usage.characters_injected:,}"]
    )
    row = page.get_by_role("region", name="Private").get_by_role("listitem")
    expect(row).to_contain_text("Observed")
    expect(row).to_contain_text("second project")

    (agent := Player(root, shop, session="three")).start()
    agent.run("npm test")
    agent.stop()
    page.reload()
    expect(row).to_contain_text("Obsolete")
    expect(row.get_by_role("link")).to_have_css("text-decoration-line", "line-through")
    row.get_by_role("link").click()
    expect(page.locator("#votes")).to_contain_text("observed")
    page.get_by_role("button", name="Approve").click()
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Title").fill("Run the unit tests")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Run the unit tests")
    assert "Run the unit tests" in Player(root, shop, session="four").start()


def test_a_command_copied_from_the_empty_page_acts_on_its_brain(brain, page, at, scratch_home):
    (scratch_home / "work/CLAUDE.md").write_text("- Always run the linter before a commit.\n")
    page.goto(at("/"))
    acquis(*shlex.split(page.get_by_text("acquis import").inner_text())[1:])
    page.reload()
    expect(page.get_by_role("listitem")).to_contain_text("Always run the linter")


def test_each_lesson_is_described_as_it_is(brain, root, page, at):
    for project in ("shop", "billing"):
        vote(brain, "vvv", "top", project=project)
    vote(brain, "v", "top", agent="ops")
    vote(brain, "vvvvvvvvvrrr", "fallen")
    vote(brain, "v", "own")
    brain.close([report(project=f"p{number}") for number in range(5)])
    brain.close(report(check="make test"), checks={"make test": False})
    main = page.get_by_role("main")

    page.goto(at("/?agent=ops"))
    expect(page.get_by_role("listitem")).to_contain_text("debug")
    expect(main).not_to_contain_text("room")
    page.goto(at("/"))
    last = page.get_by_role("region", name="Private").get_by_role("listitem").last
    expect(last).to_contain_text("About fallen")
    expect(last.get_by_role("img")).to_have_accessible_name("0 of 3")

    page.goto(at("/pattern?id=jitter"))
    expect(page.locator("#votes")).to_contain_text("check failed")
    page.get_by_text("And in 2 more folders").click()
    expect(page.get_by_role("complementary").get_by_text("debug/p0")).to_be_visible()
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "About own", '"About own')
    page.goto(at("/pattern?id=own"))
    expect(page.get_by_role("alert")).to_contain_text("a quote opens on this line")


def test_a_row_names_the_step_that_would_move_it(brain, root, page, at):
    vote(brain, "vvv", "broken")
    vote(brain, "vvv", "sinking", project="billing")
    vote(brain, "vvvrr", "fallen")
    replace_in(root / "toolkit/node/broken.md", "status: active", "status: [active")
    replace_in(root / "agent-memory/debug/billing/kpi.yml", "rejections: 0", "rejections: 4")
    page.goto(at("/"))
    broken, sinking, fallen = (
        page.get_by_role("listitem").filter(has_text=f"About {name}")
        for name in ("broken", "sinking", "fallen")
    )
    expect(broken).to_contain_text("Needs toolkit/node/broken.md to be mended")
    expect(sinking).to_contain_text("to withdraw it in debug/billing: it is failing")
    expect(fallen).to_contain_text("Needs 4 more validations")
    expect(fallen.locator(".meter i:not(.won)")).to_have_count(4)
    expect(fallen.locator(".tag")).to_have_text("Failing")
    fallen.get_by_role("link").click()
    expect(page.get_by_role("complementary")).to_contain_text("withdrawn from the toolkit")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)


def test_the_demo_is_counted_and_a_quiet_project_blames_no_hook(brain, page, at):
    list(play(brain))
    usage = page.get_by_role("region", name="What the memory did")
    page.goto(at("/"))
    expect(usage.locator("b")).to_contain_text(["4", "3", "0", "1"])
    page.goto(at("/?project=billing"))
    expect(usage).to_have_text("No session was counted in billing in the last 30 days.")


def test_a_trial_says_where_it_was_made_and_no_mere_folder_is_a_project(brain, page, at):
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    page.goto(at("/instructions"))
    menu = page.get_by_label("Where it holds")
    expect(menu.get_by_role("option")).to_contain_text(["In all my projects", "In shop"])
    expect(menu.get_by_role("option")).to_have_count(2)
    for project, call, said in (
        ("", "pip install x", "It would run outside your projects."),
        ("shop", "pip install x", "It would be stopped."),
        ("shop", "pip list", "It would run in shop."),
    ):
        menu.select_option(project)
        page.get_by_label("Command or path").fill(call)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(said)
