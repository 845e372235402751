"""`init` and `demo`."""

import os
import shlex

import click

from acquis.brain import Brain
from acquis.cli import screen
from acquis.cli.look import show_ladder
from acquis.cli.shell import Shell, command
from acquis.errors import InvalidInput
from acquis.layout import Layout


@command("acquis init ~/brain", "acquis init ~/brain --from git@example.com:team/brain.git")
@click.argument("folder", metavar="[DIR]", required=False)
@click.option("--from", "source", metavar="URL", help="Join the brain in this git repository.")
def init(shell: Shell, folder: str | None, source: str | None) -> None:
    """Create a brain, or the files that one lacks, or join a shared one.

    Without DIR, --brain or ACQUIS_BRAIN, the brain is made in the current folder. Nothing is
    overwritten.
    """
    path = folder or shell.named_brain or os.environ.get("ACQUIS_BRAIN") or "."
    existed = Layout(path).exists()
    brain = Brain.init(path, source=source)

    def for_people() -> None:
        screen.say(f"The brain at {brain.path} is {'complete' if existed else 'ready'}.")
        if source:
            screen.say("`acquis sync` sends what it learns, and gets what others have learned.")
        named = shlex.quote(brain.path)
        screen.say(f"To wire it into your agents: acquis install --brain {named}")

    shell.show({"brain": brain.path}, for_people)


@command("acquis demo")
@click.argument("folder", metavar="[DIR]", required=False)
def demo(shell: Shell, folder: str | None) -> None:
    """Watch lessons being learned, climbing and falling, in a new brain.

    The brain is made in DIR, or else in a temporary folder, and is left there for you to explore.
    """
    from tempfile import mkdtemp

    from acquis.demo import play

    path = folder or shell.named_brain or mkdtemp(prefix="acquis-demo-")
    if os.path.isdir(path) and set(os.listdir(path)) - {".git"}:
        raise InvalidInput(f"{path} is not empty. The demo needs a new folder.")
    brain, scenes = Brain.init(path), []
    for number, scene in enumerate(play(brain), 1):
        scenes.append(scene)
        if not shell.as_json:
            screen.heading(f"{number}. {scene.caption}")
            screen.indented("\n".join(scene.lines))
            screen.events(scene.events)
            screen.say()

    def for_people() -> None:
        show_ladder(brain.status())
        screen.say(f"Look around: acquis why retry-with-jitter --brain {shlex.quote(brain.path)}")

    events = [event for scene in scenes for event in scene.events]
    shell.show({"brain": brain.path, "events": events, "stale": brain.audit().stale}, for_people)
