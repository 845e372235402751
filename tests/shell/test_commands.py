"""A line is read as bash would read it, whatever it holds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.shell import Command, Redirection, commands


def spoken(line):
    return [" ".join(command.words) for command in commands(line) if command.words]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a 'b c' \"d e\" f\\ g", ["a", "b c", "d e", "f g"]),
        ("a b'c'\"d\" '' \"\"", ["a", "bcd", "", ""]),
        (r"""a "\"\$\n\\" '\n'""", ["a", '"$\\n\\', "\\n"]),
        (r"a $'b\tc\x41\101\u00e9\'\q'", ["a", "b\tcAAé'\\q"]),
        ("a b\\\nc \\\n d", ["a", "bc", "d"]),
        ("a b#c $# # d; e", ["a", "b#c", "$#"]),
        ('a "$HOME/x" ${b:-"}; c"} ~ *.py', ["a", "$HOME/x", '${b:-"}; c"}', "~", "*.py"]),
        ("a $((1 << (2 + 3))) $$ $", ["a", "$((1 << (2 + 3)))", "$$", "$"]),
        ("a if done { } ! A=1", ["a", "if", "done", "{", "}", "!", "A=1"]),
        ("'A=1' a", ["A=1", "a"]),
        ("a 2 >b 2>c {x,y}", ["a", "2", "{x,y}"]),
        ("ls app/(shop)/page.tsx !(a|b)", ["ls", "app/(shop)/page.tsx", "!(a|b)"]),
        ("[[ a < b && -n c ]]", ["[[", "a", "<", "b", "&&", "-n", "c", "]]"]),
        ("(( n > 1 ))", ["((", "n > 1", "))"]),
    ],
)
def test_words(line, words):
    [command] = commands(line)
    assert (list(command.words), command.status) == (words, "decides")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a | b |& c && d || e; f & g\nh", "a b c d e f g h"),
        ("(a; (b)) && { c; }", "a b c"),
        ("((a) | b)", "a b"),
        ("if a; then b; elif c; then d; else e; fi", "a b c d e"),
        ("for x in y $(a); do b; done", "a b"),
        ("for ((i = 0; i < 3; i++)); do a; done", "a"),
        ("for x\ndo a\ndone", "a"),
        ("while a; do until b; do c; done; done", "a b c"),
        ("case $(a) in x|y) b;; (z) c;& *) ;; esac", "a b c"),
        ("f() { a; }; function g { b; }; h () (c)", "a b c"),
        ("x=$(case y in y) a;; esac)", "a"),
        ("x=`a; y=\\`b\\``", "a b"),
        ('x="${y:-$(a)} $(( $(b) + 1 ))"', "a b"),
        ("x=(y # it's one\n $(a))", "a"),
        ("a < <(b) > >(c)", "b c a"),
        ("x=$(a # )\n)", "a"),
        ("! time -p a", "a"),
        ("a <<E\n$(b) `c` \\$(x) y\nE\nd", "a b c d"),
        ("a <<'E'\n$(x)\nE", "a"),
        ("bash <<'E'\na\nE", "bash a"),
    ],
)
def test_commands_are_found_in_every_construct(line, expected):
    assert spoken(line) == expected.split()
    assert commands(f"{line}\nlast")[-1].words == ("last",)


@pytest.mark.parametrize(
    "shell",
    ["bash -c", "/bin/zsh -lc", "sudo -u me sh -e -c", "bash -o pipefail -c", "xargs sh -c"],
)
def test_a_script_given_to_a_shell_is_read(shell):
    assert spoken(f"{shell} 'a \"b\" | c' name")[1:] == ["a b", "c"]


@pytest.mark.parametrize(
    "line", ["bash a.sh -c b", "bash -n -c a", "bash a.sh <<E\nb\nE", "cc -c a"]
)
def test_other_arguments_are_not_scripts(line):
    assert len(commands(line)) == 1


def test_assignments_and_redirections_are_set_apart():
    assert commands("A=1 >out B+='x y' make C=2 2>>log <<<text") == [
        Command(
            ("make", "C=2"),
            ("A=1", "B+=x y"),
            (Redirection(">", "out"), Redirection(">>", "log"), Redirection("<<<", "text")),
            ("text\n",),
        )
    ]


@pytest.mark.parametrize(
    ("line", "documents"),
    [
        ("a <<E\n E\nEE\nit's\nE", [(" E\nEE\nit's\n",)]),
        ("a <<-E\n\tx\n\tE", [("x\n",)]),
        ("a <<E <<\\F | b <<G\n\\$1\nE\n\\$2\nF\nG", [("$1\n", "\\$2\n"), ("",)]),
        ("a <<E 'two\nlines' &&\nx\nE\nb", [("x\n",), ()]),
        ("a <<E\nnever closed", [("never closed",)]),
        ("b \"$(a <<'E'\n) it's \"\nE\n)\"", [(") it's \"\n",), ()]),
        ("b $(a <<E\nx\nE)", [("x\n",), ()]),
    ],
)
def test_here_documents(line, documents):
    assert [command.here_documents for command in commands(line)] == documents


@pytest.mark.parametrize(
    ("line", "statuses"),
    [
        ("a && b", "decides decides"),
        ("a || b && c", "affects affects decides"),
        ("a | b", "hidden decides"),
        ("a; b &", "hidden hidden"),
        ("! a", "affects"),
        ("{ a; b; } && (c | d)", "hidden decides hidden decides"),
        ("for x in y; do a; done; b", "hidden decides"),
        ("if a; then b; fi", "affects affects"),
        ("set -o pipefail; a | b", "hidden decides decides"),
        ("(set -o pipefail); a | b", "hidden hidden decides"),
        ("a && set -o pipefail; b | c", "hidden hidden hidden decides"),
        ("set -o pipefail; sh -c 'a | b'", "hidden decides hidden decides"),
        ("set -e; a; b", "affects affects decides"),
        ("b $(a)", "hidden decides"),
        ("x=$(a)", "affects decides"),
        ("xargs sh -c a", "decides affects"),
        ("exit 0; a", "hidden affects"),
        ("a() { b; }; a", "hidden affects"),
        ("a 'unclosed", "affects"),
        ("a &&", "affects"),
        ("fi; a", "affects"),
    ],
)
def test_what_the_status_says(line, statuses):
    assert [command.status for command in commands(line)] == statuses.split()


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("x", "."),
        ("cd ./a/ && cd b; cd ../c; x", "a/c"),
        ("cd a && cd /b && x", "/b"),
        ("cd a || exit 1; x", "a"),
        ("cd a && bash -c 'cd b && x'", "a/b"),
        ("(cd a); y $(cd b); cd c | y; cd d & x", "."),
        ('cd a; cd "$ROOT/b"; x', "$ROOT/b"),
        ("cd; x", "~"),
        ("cd ~/..; x", None),
        ("cd a; cd -; x", None),
        ("if y; then cd a; fi; x", None),
        ("cd a || cd b; x", None),
    ],
)
def test_the_folder_that_cd_has_led_to(line, folder):
    assert commands(line)[-1].folder == folder


def test_a_megabyte_is_passed_over():
    assert commands("echo " + "x" * 2**20) == []


@pytest.mark.parametrize(
    "piece",
    ["(", "$(", '"$(', "${", "$((", "{ ", "if ", "f() ", "x=(", "a;", "a||", "! ", "<<E ", "cd a;"],
)
def test_an_endless_construct_is_given_up(piece):
    found = commands("first; " + piece * 30_000)
    assert found[0].words == ("first",)
    assert {command.status for command in found} == {"hidden"}


def test_scripts_in_scripts_are_not_read_without_end():
    assert len(commands('sh -c "$(' * 30 + "a" + ')"' * 30)) < 10_000


PIECES = [*"a ;&|()<>{}'\"\\\n#$!`=", "&&", ";;", "$(", "$'", "sh -c ", "<<E\n", "E", "[[ ", " ]]"]
PIECES += [
    f"{word} "
    for word in [
        "if",
        "then",
        "fi",
        "for",
        "in",
        "do",
        "done",
        "case",
        "esac",
        "function",
        "cd",
        "set",
    ]
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_whatever_follows_a_first_line_leaves_it_as_it_is(pieces):
    assert commands("make 'a b'\n" + "".join(pieces))[0].words == ("make", "a b")
