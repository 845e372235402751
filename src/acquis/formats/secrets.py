"""The secrets in a file of the brain, which a person may have typed there."""

from acquis.formats.yamldoc import rewritten_values
from acquis.safety.secrets import Secret, find_secrets


def secrets_in(text: str, path: str) -> list[Secret]:
    """YAML may fold or escape a text, so that is also read as it is meant."""
    found = find_secrets(text)
    if path.endswith(".yml"):
        for line, value in rewritten_values(text):
            unseen = (it for it in find_secrets(value) if all(it.value != x.value for x in found))
            found += [secret._replace(line=line) for secret in unseen]
    return sorted(found)
