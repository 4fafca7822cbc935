"""What a number format adds to a number's meaning. Rounding, grouping and colours add nothing, so no digit is lost."""

import operator
import re
import unicodedata
from functools import cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|e[+-]0+|/[1-9]\d*|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)]")
_TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "<>": operator.ne, ">=": operator.ge, ">": operator.gt}
_DIGITS = ("0", "#", "?")
#: What a format puts around a number only to align it, or to show its sign.
_PADDING = " \xa0()+-−"


class Look(NamedTuple):
    before: str = ""
    after: str = ""
    is_percentage: bool = False
    #: For a code such as a postcode: its tokens, of which each 0, # and ? stands for a digit.
    mask: tuple[str, ...] = ()
    #: Shown in thousands or millions.
    is_scaled: bool = False

    @property
    def is_unit(self) -> bool:
        """Whether the digits stay as they are."""
        return bool(self.before or self.after) and not (self.is_percentage or self.mask)

    def spell(self, number: float) -> str:
        size = abs(number * 100 if self.is_percentage else number)
        digits = str(plain(size))
        if self.mask and digits.isdigit():
            digits = _masked(digits, self.mask)
        elif "." in _text(self.mask):  # That point scales the number, as for 万, so the unit would be false without it.
            return str(plain(number))
        return f"{'-' * (number < 0)}{self.before}{digits}{self.after}"


PLAIN = Look()


class NumberFormat:
    """From a code in Excel's notation."""

    def __init__(self, code: str) -> None:
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        sections = [each for each in sections[:3] if "@" not in each] or [[]]
        usual = [[], ["[>=0]"], ["[>0]", "[<0]"]][len(sections) - 1]
        self._last = _look(sections[-1], sections[0])
        self._cases = []
        for tokens, condition in zip(sections, usual, strict=False):
            sign, limit = next(filter(None, map(_CONDITION.fullmatch, [*tokens, condition]))).groups()
            self._cases.append((_TESTS[sign], float(limit), _look(tokens, sections[0])))
        self.is_telling = any(look != PLAIN for look in (self._last, *(look for _, _, look in self._cases)))

    def look(self, number: float) -> Look:
        for test, limit, look in self._cases:
            if test(number, limit):
                return look
        return self._last


number_format = cache(NumberFormat)


def plain(number: float) -> int | str:
    """Every number is stored as a float, of which a spreadsheet shows 15 digits. A whole one may be a long id."""
    return int(number) if number % 1 == 0 and abs(number) <= 2**53 else f"{number:.15g}"


def _look(tokens: list[str], first_section: list[str]) -> Look:
    if any(each.lower() in ("y", "m", "d", "h", "s") for each in tokens):
        return PLAIN
    places = [at for at, each in enumerate(tokens) if each in _DIGITS or each.lower() == "general"]
    if not places:
        if any(map(str.isalnum, word := _text(tokens).strip())):
            return Look(after=f" ({word})")
        return PLAIN if tokens is first_section else _look(first_section, first_section)
    start, end = places[0], places[-1] + 1
    number, before, after = tokens[start:end], _text(tokens[:start]), _text(tokens[end:])
    if is_scaled := "," in tokens[end:] or ",." in "".join(number):  # With all the digits, a K or an M would be false.
        after = "".join(each for each in after if unicodedata.category(each) == "Sc" or each == "元")
    is_code = not {".", ",", "/", "%"} & set(tokens) and (number.count("0") > 1 or bool(_text(number).strip()))
    if is_code and ")" in _text(number):  # A telephone number's area code.
        number, before = ["(", *number], before.removesuffix("(")
    before, after = before.lstrip(_PADDING), after.rstrip(_PADDING)
    if not is_code:
        before, after = before.replace("(", "").rstrip("+-−"), after if "(" in after else after.replace(")", "")
    return Look(before, after, "%" in tokens, tuple(number) if is_code else (), is_scaled)


def _text(tokens: list[str] | tuple[str, ...]) -> str:
    return "".join(map(_literal, tokens))


def _literal(token: str) -> str:
    if token[0] in '"\\':
        return token[1:].removesuffix('"')
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if len(token) > 1 or token in "0#?.," else token


def _masked(digits: str, mask: tuple[str, ...]) -> str:
    if set(mask) == {"0"}:
        return digits.zfill(len(mask))
    digits = digits.zfill(mask.count("0"))
    shown = ""
    for token in reversed(mask):
        if token in _DIGITS:
            digits, shown = digits[:-1], digits[-1:] + shown
        elif digits or token == "(":
            shown = _literal(token) + shown
    return digits + shown
