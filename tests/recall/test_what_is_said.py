"""A lesson comes when it bears on the work, once, and in the project that it suits."""

import pytest
from support import report, vote

from acquis.layout import Layout
from acquis.model import Text
from acquis.recall import offer
from acquis.recall.mentions import is_among, names_in
from acquis.recall.repeats import Said, wording
from acquis.stacks import stacks_around
from acquis.store.named_files import named_in

HERE = {"agent": "debug", "project": "shop"}
ERROR = "QueuePool limit of size 5 overflow 10 reached"


@pytest.mark.parametrize("steps", [0, 20, 72])
@pytest.mark.parametrize(
    "task",
    [f"sqlalchemy.exc.TimeoutError: {ERROR}", "连接池耗尽了吗", "连接池耗尽问题", "连接池耗尽告警"],
)
def test_a_long_body_does_not_drown_the_title_or_the_condition(brain, steps, task):
    lesson = "先检查事务。" + "".join(
        f"第{n}步需要确认服务配置并记录当前状态以便回滚。" for n in range(steps)
    )
    vote(brain, "v", "pool", title="连接池耗尽", lesson=lesson, context=ERROR)
    assert brain.context(task=task, **HERE).patterns == ("pool",)


@pytest.mark.parametrize(
    ("lesson", "everyday", "topic"),
    [
        ("修复这个问题需要清理缓存。", "修复这个问题", "清理缓存"),
        ("解决这个错误需要清理缓存。", "帮我解决这个错误", "清理缓存"),
        (
            "キャッシュを削除して、もう一度実行してください。",
            "もう一度実行してください",
            "キャッシュを削除",
        ),
    ],
)
def test_everyday_words_are_no_topic_without_spaces_either(brain, lesson, everyday, topic):
    vote(brain, "v", "cache", title=topic, lesson=lesson)
    assert brain.context(task=everyday, **HERE).patterns == ()
    assert brain.context(task=topic, **HERE).patterns == ("cache",)


@pytest.mark.parametrize("noted", ["Install packages with pnpm.", "install packages with `pnpm`"])
def test_a_lesson_that_repeats_an_instruction_is_left_out(root, brain, noted):
    brain.close(report("noted", "pnpm", title=noted, lesson=noted))
    prompt = {"text": "install packages with pnpm", "max_bytes": 2000, **HERE}
    assert offer.relevant(Layout(root), **prompt).patterns == ("pnpm",)
    brain.remember("Install packages with pnpm.", project="shop")
    assert brain.context(**HERE).text.count("pnpm") == 1
    assert offer.relevant(Layout(root), **prompt).text == ""


@pytest.mark.parametrize("sign", ["❌", "🚫 ", "⚠️ ", "- ✗ "])
def test_an_imported_label_is_found_behind_its_sign(sign):
    said = Said([f"{sign}Bad:\n```\neval(s)\n```\n"])
    assert said.covers(wording("Bad:\n```\neval(s)\n```", is_imported=True))
    assert not Said([f"{sign}Use tabs"]).covers(wording("Use tabs", is_imported=False))


@pytest.mark.parametrize(
    ("manifests", "folder", "stacks"),
    [
        (["web/package.json"], "", {"node"}),
        (["apps/web/package.json", "apps/api/go.mod"], "", {"node", "go"}),
        (["web/package.json", "api/pyproject.toml"], "web", {"node"}),
        (["go.mod", "web/package.json"], "web", {"go", "node"}),
        (["node_modules/a/package.json", "docs/requirements.txt"], "", set()),
    ],
)
def test_a_monorepo_has_the_stacks_of_its_parts(tmp_path, manifests, folder, stacks):
    root = tmp_path / "mono"
    for name in manifests:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    assert stacks_around(str(root), str(root / folder)) == stacks


@pytest.mark.parametrize("named", ["`my docs/User Guide.md`", "my docs/User Guide.md"])
def test_a_path_may_have_spaces(tmp_path, named):
    path, lesson = "my docs/User Guide.md", f"Keep the anchors of {named}."
    (tmp_path / path).parent.mkdir()
    (tmp_path / path).touch()
    known = named_in(lesson, str(tmp_path))
    assert known == (path,)
    assert is_among(names_in(Text(lesson=lesson), known), path, "repo")
    assert is_among(names_in(Text(lesson=f'See "{path}".')), path, "repo")
