"""Through the real program: a project is a repository, wherever it is checked out."""

from support import acquis, git


def test_checkouts_of_one_repository_are_one_project_and_namesakes_are_two(root, tmp_path):
    def project_of(folder):
        arguments = ("close", "--outcome=noted", "--title=T", "--json", "--brain", root)
        return acquis(*arguments, cwd=folder).json["events"][0]["project"]

    def repository(folder):
        (folder / "src").mkdir(parents=True)
        git(folder, "init")
        return folder

    shop, namesake = repository(tmp_path / "a/shop"), repository(tmp_path / "b/shop")
    before_any_commit = project_of(shop)
    for folder in (shop, shop, namesake):
        git(folder, "commit", "--allow-empty", "-m", str(folder))
    git(shop, "remote", "add", "origin", "git@example.com:acme/shop.git")
    git(shop, "worktree", "add", tree := tmp_path / "feature")
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), shallow := tmp_path / "shallow")
    git(shallow, "remote", "set-url", "origin", "https://me:hunter2@example.com/acme/shop")
    (plain := tmp_path / "My Notes").mkdir()

    assert {before_any_commit, *map(project_of, (shop / "src", tree, shallow))} == {"shop"}
    assert project_of(namesake).startswith("shop-")
    assert project_of(plain) == "my-notes"
    assert "hunter2" not in (root / "agent-memory/_projects.yml").read_text()
