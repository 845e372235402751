"""Settings files are edited surgically, and an edit can be undone to the byte."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.clients import tomledit
from acquis.clients.jsonedit import JsonFile
from acquis.errors import BrokenFile

SERVER = {"command": "python", "args": ["-m", "acquis"]}
texts = st.text('a/*"\\,{}é\n', max_size=4)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
shapes = {"servers": st.dictionaries(texts, values), "allow": st.lists(texts), "other": values}


@settings(max_examples=200)
@given(st.fixed_dictionaries({}, optional=shapes), st.sampled_from([None, 2, 4, "\t"]))
def test_json_edits_change_only_their_target_and_undo_exactly(held, indent):
    text = json.dumps(held, indent=indent, ensure_ascii=False)
    file = JsonFile(text, "settings.json", comments=True)
    file.put(("servers", "acquis"), SERVER)
    file.append(("allow",), "ours")
    allowed = [*held.get("allow", []), "ours"]
    servers = {**held.get("servers", {}), "acquis": SERVER}
    assert json.loads(file.text) == {**held, "servers": servers, "allow": allowed}

    file = JsonFile(file.text, "settings.json", comments=True)
    file.remove(("servers", "acquis"))
    file.remove(("allow", len(allowed) - 1))
    assert file.text == text


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "url": "http://a/*b*/" // why\n}\n',
        '{\n  "servers": {\n    // none yet\n  }\n}\n',
        '{"servers": {"a": 1 /* first */}} // end',
    ],
)
def test_json_comments_survive(text):
    file = JsonFile(text, "settings.json", comments=True)
    file.put(("servers", "acquis"), SERVER)
    assert file.value["servers"]["acquis"] == SERVER
    file.remove(("servers", "acquis"))
    assert file.text == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "list": [1, ",]",],\n}\n',
        '{\n  "servers": {\n    "a": {"b": 1,}, // last\n  },\n}\n',
        '{"servers": {"a": 1, /* , */},}',
    ],
)
def test_trailing_commas_survive_where_they_are_allowed(text):
    with pytest.raises(BrokenFile, match="not valid JSON"):
        JsonFile(text, "settings.json", comments=True)
    file = JsonFile(text, "settings.json", comments=True, trailing_commas=True)
    held = file.value
    file.put(("servers", "acquis"), SERVER)
    assert file.value == {**held, "servers": {**held.get("servers", {}), "acquis": SERVER}}
    file.remove(("servers", "acquis"))
    assert file.text == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": 1\n"b": 2}', "settings.json:3: not valid JSON"),
        ("{} // no", "settings.json:1: not valid JSON"),
        ("[]", "should be a JSON object"),
        ('{\n"servers": []}', "settings.json:2: servers should be an object"),
        ('{"servers": {},\n"servers": {}}', "settings.json:2: servers is given twice"),
    ],
)
def test_doubtful_json_is_refused_with_its_line(text, message):
    with pytest.raises(BrokenFile, match=message):
        JsonFile(text, "settings.json").put(("servers", "acquis"), SERVER)


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "a"  # mine',
        '# top\n[servers.other]\ncommand = "x"\n\n# the end\n\n\n',
        'servers.other.command = "x"\n',
        'servers = {other = {command = "x"}}\n',
        "[servers]\n",
    ],
)
def test_a_toml_table_is_added_once_and_removed_exactly(text):
    where = ("config.toml", "servers", "acquis")
    added = tomledit.with_table(text, *where, SERVER)
    assert tomllib.loads(added)["servers"]["acquis"] == SERVER
    assert tomledit.with_table(added, *where, SERVER) == added
    assert tomledit.without_table(added, *where) == text


def test_what_follows_a_toml_table_outlives_it():
    rest = '\n# trusted by hand\n[projects."/a"]\ntrust_level = "trusted"\n'
    text = f'a = 1\n\n[servers.acquis]\ncommand = "x"\n\n[servers.acquis.env]\nA = "b"\n{rest}'
    assert tomledit.without_table(text, "config.toml", "servers", "acquis") == f"a = 1\n{rest}"
