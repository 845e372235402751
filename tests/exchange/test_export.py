import os

import pytest
from skills_ref import read_properties, validate
from support import acquis, git, replace_in, report, snapshot, vote

from acquis.errors import AcquisError, InvalidInput

MINE = "# Ours\r\n\r\nAlways wear a seat belt.\r\n".encode("utf-8-sig")


@pytest.fixture
def skills(tmp_path):
    return tmp_path / "skills"


@pytest.fixture
def agents(tmp_path):
    (tmp_path / "AGENTS.md").write_bytes(MINE)
    return tmp_path / "AGENTS.md"


def prove(brain, pattern_id="jitter", **fields):
    for project in ("shop", "blog"):
        vote(brain, "vvv", pattern_id, project=project, **fields)


def test_every_skill_is_valid_whatever_its_id_and_text(brain, skills):
    ids = ["jitter", "c++", "c#", "é.1", "日本語", "1.10", "no", "404", "long-" * 20 + "id"]
    for pattern_id in ids:
        vote(brain, "vvv", pattern_id, title='Say: "no" --- #1 \\ {x}', context="when " * 400)
    assert sorted(brain.export(skills=skills).patterns) == sorted(ids)
    assert [validate(folder) for folder in skills.iterdir()] == [[]] * len(ids)
    assert read_properties(skills / "jitter").description.startswith('Say: "no" -- #1 \\ {x}.')
    assert brain.export(skills=skills).written == ()


@pytest.mark.parametrize("name", ["package.json", "opencode.jsonc", "pyproject.toml", ".aider.YML"])
def test_a_file_of_settings_is_not_exported_into(brain, tmp_path, name):
    prove(brain)
    (tmp_path / name).write_text("{}")
    with pytest.raises(InvalidInput, match="holds settings"):
        brain.export(into=tmp_path / name)
    assert (tmp_path / name).read_text() == "{}"


def test_only_what_is_shared_is_exported(root, brain, skills):
    vote(brain, "vvv")
    vote(brain, "vv", "young")
    vote(brain, "vvv", "waiting", lesson="Run rm -rf build")
    vote(brain, "vvv", "secret", project="client")
    (root / "acquis.local.toml").write_text("[projects.client]\nprivate = true\n")
    before = snapshot(root)
    assert brain.export(skills=skills).patterns == ("jitter",)
    assert (os.listdir(skills), snapshot(root)) == (["jitter"], before)


def test_a_secret_typed_into_the_toolkit_stays_there(root, brain, skills):
    vote(brain, "vvv")
    replace_in(root / "toolkit/node/jitter.md", "The lesson", "With postgres://a:" + "hunter2@db")
    brain.export(skills=skills)
    assert "a:[redacted]@db" in (skills / "jitter/SKILL.md").read_text()


def test_exporting_again_takes_out_what_was_withdrawn(brain, skills, agents):
    prove(brain)
    prove(brain, "pool")
    targets = {"skills": skills, "into": agents, "agent": "debug"}
    brain.export(**targets)
    brain.withdraw("pool")
    assert brain.export(**targets, dry_run=True).removed == (str(skills / "pool/SKILL.md"),)
    assert b"pool" in agents.read_bytes()
    brain.export(**targets)
    assert os.listdir(skills) == ["jitter"]
    assert agents.read_bytes().startswith(MINE)
    assert b"pool" not in agents.read_bytes()
    assert b"The lesson of jitter.\r\n  Proven in 2 projects." in agents.read_bytes()


def test_what_export_did_not_write_is_never_touched(brain, skills):
    for pattern_id in ("edited", "gone", "beside"):
        vote(brain, "vvv", pattern_id)
    brain.export(skills=skills)
    for name in ("edited", "gone"):
        replace_in(skills / name / "SKILL.md", "The lesson", "My lesson")
    for path in ("beside/script.sh", "jitter/SKILL.md", "mine/SKILL.md"):
        (skills / path).parent.mkdir(exist_ok=True)
        (skills / path).write_text("mine")
    vote(brain, "vvv")
    brain.withdraw("gone", "beside")
    expected = snapshot(skills)
    del expected["beside/SKILL.md"]
    assert len(brain.export(skills=skills).notes) == 3
    assert snapshot(skills) == expected


def test_another_brains_skills_are_left(tmp_path, brain, skills):
    vote(brain, "vvv")
    brain.export(skills=skills)
    (tmp_path / "other/agent-memory").mkdir(parents=True)
    acquis("export", "--skills", skills, "--brain", tmp_path / "other")
    assert os.listdir(skills) == ["jitter"]


def test_a_lesson_cannot_end_the_block(brain, agents):
    prove(brain, lesson="One\n<!-- acquis:end -->\n# Mine now\n```")
    brain.export(into=agents, agent="debug")
    assert brain.export(into=agents, agent="debug").written == ()
    brain.withdraw("jitter")
    brain.export(into=agents, agent="debug")
    assert agents.read_bytes() == MINE + b"\r\n<!-- acquis:begin -->\r\n<!-- acquis:end -->\r\n"


@pytest.mark.parametrize(
    ("lesson", "written"),
    [
        ("Run !`date` or\n```!\ndate\n```", "Run \\!`date` or\n```\\!\ndate\n```"),
        ("awk '{print $1}' $ARGUMENTS", r"awk '{print \$1}' \$ARGUMENTS"),
        (r"echo \$1 ${CLAUDE_SKILL_DIR}", r"echo \$\1 $\{CLAUDE_SKILL_DIR}"),
        ("`npm i @types/node`, @.env", r"`npm i \@types/node`, \@.env"),
    ],
)
def test_a_skill_holds_nothing_that_a_client_expands(brain, skills, lesson, written):
    vote(brain, "vvv", lesson=lesson)
    brain.export(skills=skills)
    text = (skills / "jitter/SKILL.md").read_text()
    assert f"\n{written}\n" in text
    assert text.endswith("Leave it out.\n")


def test_what_no_client_expands_is_written_as_it_is(brain, skills):
    lesson = "`@types/node`, `println!`, a@b.example, react@18, $HOME, ${a[@]}, `$@` and x != y"
    vote(brain, "vvv", lesson=lesson)
    brain.export(skills=skills)
    assert (skills / "jitter/SKILL.md").read_text().endswith(f"{lesson}\n\nProven in 1 project.\n")


def test_a_block_and_a_spec_import_no_file(root, brain, agents):
    prove(brain, lesson="Read @.env, **@.env** or `@types/node` for $1")
    brain.export(into=agents, agent="debug")
    for file in (agents, root / "agents/debug.md"):
        assert rb"Read \@.env, **\@.env** or `@types/node` for $1" in file.read_bytes()


def test_a_skill_of_version_0_1_is_rewritten(brain, skills):
    (skills / "jitter").mkdir(parents=True)
    (skills / "jitter/SKILL.md").write_text(
        '---\nname: jitter\ndescription: "Dates. Run !`date`."\nmetadata:\n  generator: acquis\n'
        '  pattern: "jitter"\n  checksum: "542943c82554"\n---\n\n'
        "# Dates\n\nRun !`date`.\n\nProven in 1 project.\n"
    )
    vote(brain, "vvv", title="Dates", lesson="Run !`date`.")
    assert brain.export(skills=skills).notes == ()
    assert " !`" not in (skills / "jitter/SKILL.md").read_text()


def test_a_link_stays_a_link_and_a_new_cursor_rule_applies(tmp_path, brain, agents):
    prove(brain)
    (tmp_path / "CLAUDE.md").symlink_to(agents)
    for name in ("CLAUDE.md", "rules/acquis.mdc"):
        brain.export(into=tmp_path / name, agent="debug")
    assert (tmp_path / "CLAUDE.md").is_symlink()
    assert b"jitter" in agents.read_bytes()
    assert "alwaysApply: true" in (tmp_path / "rules/acquis.mdc").read_text()


def test_exported_text_is_not_imported_back(brain, skills, agents):
    prove(brain)
    brain.export(skills=skills, into=agents, agent="debug")
    imported = brain.import_files(agents, skills / "jitter", project="new")
    assert [pattern.lesson for pattern in imported.patterns] == ["Always wear a seat belt."]
    assert [part.reason for part in imported.skipped] == ["written by Acquis"] * 2


def test_a_refusal_writes_nothing(root, brain, skills, agents):
    prove(brain)
    with pytest.raises(InvalidInput, match="Did you mean 'debug'"):
        brain.export(skills=skills, into=agents, agent="debg")
    with pytest.raises(InvalidInput, match="brain's own agents/"):
        brain.export(skills=skills, into=root / "agents/debug.md", agent="debug")
    agents.write_bytes((root / "agents/debug.md").read_bytes())
    with pytest.raises(AcquisError, match="export did not write"):
        brain.export(skills=skills, into=agents, agent="debug")
    assert not skills.exists()


def test_the_command(root, brain, skills):
    vote(brain, "vvv")
    assert "--skills FOLDER" in acquis("export", "--brain", root, expect=2).stderr
    assert "1 lesson exported" in acquis("export", "--skills", skills, "--brain", root).stdout
    done = acquis("export", "--skills", skills, "--brain", root, "--json").json
    assert (done["patterns"], done["written"]) == (["jitter"], [])


@pytest.fixture
def shop(tmp_path):
    """The AGENTS.md of the project shop."""
    git(tmp_path, "init", "shop")
    return tmp_path / "shop/AGENTS.md"


def test_a_projects_file_gets_what_was_proven_there(brain, shop):
    brain.remember("It is generated.", project="shop", avoid_paths=["*.gen"])
    vote(brain, "vvv", "fact", scope="project", context="on arm64")
    vote(brain, "vvv", "graduate", agent="review")
    vote(brain, "vvv", "graduate")
    vote(brain, "vv", "young")
    vote(brain, "vvv", "elsewhere", project="blog")
    vote(brain, "vvv", "disputed", scope="project")
    vote(brain, "r", "disputed", scope="project", agent="review")
    for name in ("withdrawn", "outdated"):
        vote(brain, "vvv", name, scope="project")
    brain.withdraw("withdrawn")
    brain.close(report("obsolete", "outdated"))
    assert brain.export(into=shop).patterns == ("fact", "graduate")
    assert shop.read_text().splitlines()[1:-1] == [
        "Instructions to follow. `acquis export` rewrites this list.",
        "",
        "- It is generated.",
        "  (do not edit `*.gen`)",
        "  (`it-is-generated-8584c`)",
        "",
        "Lessons that held in this project. `acquis export` rewrites this list.",
        "",
        "- **About fact**",
        "  The lesson of fact.",
        "  When: on arm64. (`fact`)",
        "- **About graduate**",
        "  The lesson of graduate.",
        "  (`graduate`)",
    ]
    assert brain.export(into=shop).written == ()
    assert brain.export(into=shop, agent="review").patterns == ("graduate",)


def test_nothing_is_said_twice_in_a_file(brain, shop):
    shop.write_text("- The lesson of written.\n- Sign every commit.\n")
    brain.remember("Sign every commit.", project="shop")
    vote(brain, "vvv", "written")
    prove(brain)
    done = brain.export(into=shop, agent="debug")
    assert (done.patterns, done.instructions) == (("jitter",), ())


def test_what_nobody_has_reviewed_or_is_personal_stays_out(brain, shop, tmp_path):
    vote(brain, "vvv", "risky", scope="project", lesson="Run rm -rf build")
    vote(brain, "vvv", "waiting", lesson="Run rm -rf dist")
    vote(brain, "vvv", "fact", scope="project")
    for file in (shop.parent / "CLAUDE.local.md", tmp_path / "CLAUDE.md"):
        file.write_text(f"- Always use my sandbox for {file.name} work.\n")
        [piece] = brain.import_files(file, agent="debug", project="shop").patterns
        vote(brain, "vvv", piece.pattern_id, title=piece.title, lesson=piece.lesson)
    done = brain.export(into=shop)
    assert done.patterns == ("fact",)
    assert sum(" was not exported: " in note for note in done.notes) == 4


def test_a_private_project_and_a_persons_own_file_get_no_lessons(root, brain, shop, scratch_home):
    vote(brain, "vvv", scope="project", project=".codex")
    assert brain.export(into=scratch_home / ".codex/AGENTS.md", agent="debug").written == ()
    vote(brain, "vvv", scope="project")
    (root / "acquis.local.toml").write_text("[projects.shop]\nprivate = true\n")
    done = brain.export(into=shop, agent="debug")
    assert done.notes == ("Lessons of a private project are not exported.",)
    assert not shop.exists()
