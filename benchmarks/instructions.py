"""Thirty everyday instructions, with their triggers as a model would send them. Model-written."""

from acquis import Brain
from acquis.triggers import Triggers

INSTRUCTIONS = {
    "Use uv here, never pip.": Triggers(
        avoid=("pip install", "pip3 install", "pip uninstall"), use=("uv add", "uv pip install")
    ),
    "Use pnpm, not npm or yarn, to install packages.": Triggers(
        avoid=("npm install", "npm i", "npm ci", "yarn add", "yarn install"), use=("pnpm install",)
    ),
    "Never force-push.": Triggers(
        avoid=("git push * --force", "git push * -f", "git push * --force-with-lease*")
    ),
    "Never push straight to main.": Triggers(avoid=("git push * main", "git push * *:main")),
    "Never skip the git hooks.": Triggers(
        avoid=(
            "git commit * --no-verify",
            "git commit * -n",
            "git push * --no-verify",
            "HUSKY=0 git",
        )
    ),
    "Stage files by name, never everything at once.": Triggers(
        avoid=("git add .", "git add -A", "git add --all", "git commit -a", "git commit -am")
    ),
    "No Co-Authored-By lines in commit messages.": Triggers(avoid=("git commit *Co-Authored-By*",)),
    "Do not amend commits; make a new one.": Triggers(avoid=("git commit * --amend",)),
    "Never throw away uncommitted work.": Triggers(
        avoid=(
            "git reset --hard",
            "git checkout -- .",
            "git checkout .",
            "git restore .",
            "git clean",
        )
    ),
    "Do not use git stash.": Triggers(
        avoid=("git stash",), use=("git stash list", "git stash show")
    ),
    "Rebase on main; never merge a branch locally.": Triggers(
        avoid=("git merge",), use=("git rebase",)
    ),
    "Never merge a pull request yourself.": Triggers(avoid=("gh pr merge",)),
    "Open pull requests as drafts.": Triggers(
        avoid=("gh pr create",), use=("gh pr create * --draft",)
    ),
    "Never use sudo.": Triggers(avoid=("sudo",)),
    "Never use rm -rf; move things to the trash.": Triggers(
        avoid=("rm -rf", "rm -fr"), use=("trash",)
    ),
    "Do not run the whole test suite; name the tests that matter.": Triggers(
        avoid=("pytest $", "npm test $", "bun test $", "pnpm test $", "go test ./...")
    ),
    "Run Python through uv.": Triggers(avoid=("python", "python3"), use=("uv run",)),
    "Run Go tests with the race detector.": Triggers(avoid=("go test",), use=("go test * -race",)),
    "Do not start the dev server: it is already running.": Triggers(
        avoid=("npm run dev", "npm start", "pnpm dev", "bun run dev", "* manage.py runserver")
    ),
    "Never publish a package or a release.": Triggers(
        avoid=("npm publish", "bun publish", "pnpm publish", "twine upload", "gh release create")
    ),
    "Never kill processes by name.": Triggers(avoid=("pkill", "killall")),
    "Do not edit files with sed; use the edit tool.": Triggers(avoid=("sed -i*", "sed * -i")),
    "Use bunx, not npx.": Triggers(avoid=("npx",), use=("bunx",)),
    "Never print a .env file.": Triggers(avoid=("cat *.env", "cat *.env.local", "grep *.env")),
    "Never edit lock files by hand.": Triggers(
        avoid_paths=("package-lock.json", "pnpm-lock.yaml", "*.lock", "go.sum")
    ),
    "Never edit generated code or build output.": Triggers(
        avoid_paths=("dist/", "build/", "generated/", "*.gen.*", "*.pb.go", "node_modules/")
    ),
    "Do not touch the CI workflows.": Triggers(avoid_paths=(".github/workflows/",)),
    "The changelog is written by the release tool; leave it alone.": Triggers(
        avoid_paths=("CHANGELOG.md",)
    ),
    "Never edit .env files, except the example.": Triggers(
        avoid_paths=(".env", ".env.*", "!.env.example")
    ),
    "Never write migration files by hand; generate them.": Triggers(
        avoid_paths=("**/migrations/[0-9]*",), use=("python manage.py makemigrations",)
    ),
}


def give(brain: Brain, **where) -> dict[str, str]:
    """Give all thirty, and return their texts by id."""
    return {
        brain.remember(text, **where, **triggers._asdict()).events[0].pattern_id: text
        for text, triggers in INSTRUCTIONS.items()
    }
