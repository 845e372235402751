"""The secrets in a file of the brain, which a person may have typed there."""

from collections.abc import Iterator
from contextlib import suppress

import yaml

from acquis.safety.secrets import Secret, find_secrets


def secrets_in(text: str, path: str) -> list[Secret]:
    """YAML may fold or escape a text, so that is also read as it is meant."""
    found = find_secrets(text)
    if path.endswith(".yml"):
        for line, value in _rewritten_values(text):
            unseen = (it for it in find_secrets(value) if all(it.value != x.value for x in found))
            found += [secret._replace(line=line) for secret in unseen]
    return sorted(found)


def _rewritten_values(text: str) -> Iterator[tuple[int, str]]:
    """The values that the file does not spell as they read, with the line where each starts."""
    with suppress(yaml.YAMLError, ValueError):  # whoever parses the file says what is wrong
        for token in yaml.scan(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(token, yaml.ScalarToken):
                start, end = token.start_mark, token.end_mark
                if token.value not in text[start.index : end.index]:
                    yield start.line + 1, token.value
