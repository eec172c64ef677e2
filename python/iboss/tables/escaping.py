"""The leading apostrophe that stops a spreadsheet from evaluating a text cell."""

import re

# Both patterns are valid in RE2 too. Text that has apostrophes before a formula gets one more, so
# that escaping is invertible.
FORMULA_PATTERN = r"^'*\s*[-+=@](?s:.)"
SIGNED_NUMBER_PATTERN = (
    r"(?i)^\s*[-+]([$€£]? ?[.,]?[0-9][0-9., '\xa0]*(e[-+]?[0-9]+)? ?[%€]?|inf|infinity|nan)?\s*$"
)


def is_formula(text: str) -> bool:
    return bool(re.match(FORMULA_PATTERN, text)) and not re.match(SIGNED_NUMBER_PATTERN, text)


def unescape_text(text: str) -> str:
    return text[1:] if text.startswith("'") and is_formula(text[1:]) else text
