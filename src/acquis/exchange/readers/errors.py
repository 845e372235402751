"""Where a text shows an error, so that each stays with its own warning and its own remedy."""

import re
from collections.abc import Sequence

from acquis.exchange.readers.leads import is_label, refers_back
from acquis.exchange.readers.outline import Block

TROUBLE = re.compile(r"(?i)error|exception|\b(?:fail|fatal|bug|break|crash|cannot|denied|erreur)")
_MESSAGE = re.compile(
    rf"{TROUBLE.pattern}|\b(?:invalid|refused|not found|no such|timed out|panic|unable|could not|err!)"
    r"|(?m:^)[45]\d\d \w|(?-i:\bE[A-Z]{4,}\b)"
)
_POINTS = re.compile(r"(?i)(?!\W*(?:if|when)\b)[^.!\n]{1,40}:\**")  # as "You will see:" does
_OUTPUT = re.compile(r"(?:```|~~~)(?:text|txt|log|console|output|plain\w*)? *\n")


def is_error(block: Block) -> bool:
    """Whether a block is what a program printed. Source code that handles errors is not."""
    is_output = block.kind == "code" and _OUTPUT.match(block.text)
    return bool(is_output and _MESSAGE.search(block.text))


def opens_a_problem(blocks: Sequence[Block]) -> bool:
    """Whether the first of some blocks is a warning whose error comes next, or after "You see:"."""
    first, *rest = blocks[:3]
    if first.kind != "paragraph" or refers_back(first.text):
        return False
    if rest and rest[0].kind == "paragraph" and _POINTS.fullmatch(rest[0].text):
        rest = rest[1:]
    goes_on = re.search(r"(?i)\b(?:also|still|instead|too)\b", first.text) and is_label(first.text)
    return bool(rest) and is_error(rest[0]) and not goes_on
