"""Small wrong edits to one line of Java."""

import re
from collections.abc import Iterator

RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (" < ", " <= "),
        (" <= ", " < "),
        (" > ", " >= "),
        (" >= ", " > "),
        (" == ", " != "),
        (" != ", " == "),
        (" && ", " || "),
        (r" \|\| ", " && "),
        (r" \+ ", " - "),
        (" - ", " + "),
        (r" \* ", " / "),
        (" / ", " * "),
        (r" \+= ", " -= "),
        (" -= ", " += "),
        (r" [+-] 1\b(?!\.)", ""),
        (r"(?<![\w.])0(?![\w.])", "1"),
        (r"(?<![\w.])[12](?![\w.])", "0"),
        (r"\btrue\b", "false"),
        (r"\bfalse\b", "true"),
        (r"!(?=[\w(])", ""),
        # Half of a condition is forgotten.
        (r" (&&|\|\|) [^&|()]+(\([^()]*\))?(?=\) \{)", ""),
        # Two arguments change places.
        (r"\((\w+), (\w+)\)", r"(\2, \1)"),
        # The result of a call is not used.
        (r"(?<=\w)\.\w+\(\)(?=[;,)])", ""),
    )
]
LITERAL_OR_COMMENT = re.compile(r""""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|//.*|/\*.*""")


def mutations(line: str) -> Iterator[str]:
    """Many do not compile, and some change nothing that a test sees."""
    spared = [range(*found.span()) for found in LITERAL_OR_COMMENT.finditer(line)]
    for pattern, replacement in RULES:
        for found in pattern.finditer(line):
            if not any(found.start() in span for span in spared):
                yield line[: found.start()] + found.expand(replacement) + line[found.end() :]
