"""Regular expressions that carry an example of what they find. A test holds each to it."""

import re

YEAR = r"(?:1[5-9]|20)\d\d"
EXAMPLES: dict[re.Pattern[str], str] = {}


def pattern(expression: str, example: str, flags: int = 0) -> re.Pattern[str]:
    """`example` has brackets round the first match: "Tides, ⟦vol. 4⟧, 2018"."""
    compiled = re.compile(expression, flags)
    EXAMPLES[compiled] = example
    return compiled
