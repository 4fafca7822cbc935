"""The many words for times in English and Chinese, brought down to the few that `phrases.py` takes apart."""

import re

from botharness.core.text import normalized

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_DAY_ENDINGS = "day|sday|nesday|rsday|urday|s|rs?"
_MONTH_ENDINGS = "uary|ruary|ch|il|e|y|ust|tember|t|ober|ember"
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DIGITS = "零一二三四五六七八九"
_WEEK = "(?:周|星期|礼拜)"

#: Before numerals become digits, since 周三九点 is Wednesday at nine.
_CHINESE_DAYS = {
    rf"下个?(?={_WEEK}[一二三四五六日天])": " nextweek ",
    **{f"{_WEEK}{name}": f" {day} " for name, day in zip([*"一二三四五六", "[日天]"], DAYS, strict=True)},
}
#: In this order. `today1` is tomorrow.
_REWRITES = {
    r"每个?月(\d+)[日号]": r" every month \1th ",
    r"(\d+)年(\d+)月(\d+)[日号]": r" \1-\2-\3 ",
    **{rf"(?<!\d){number}月(\d+)[日号]": rf" {month} \1th " for number, month in enumerate(MONTHS, 1)},
    r"(\d+)点半": r" \1:30 ",
    r"(\d+)点(\d+)分?": r" \1:\2 ",
    r"(\d+)点[钟整]?": r" \1 oclock ",
    r"(\d+)个半小时": r" \1.5 h ",
    "半个?小时|half an? hour": " 30 m ",
    "(?<=[今明每])(?=[早晚])": "天",
    "大后天": " today3 ",
    "后天|day after tomorrow": " today2 ",
    "明天|tomorrow": " today1 ",
    r"今天|\btoday\b": " today0 ",
    "tonight": " today0 night ",
    r"每日|\bdaily\b|\beveryday\b": " every d ",
    r"\bhourly\b": " every h ",
    r"\bweekly\b": " every w ",
    r"\bmonthly\b": " every month ",
    r"每隔?个?|\beach\b": " every ",
    r"工作日|\bweekdays?\b": " every mon tue wed thu fri ",
    r"周末|\bweekends?\b": " sat sun ",
    rf"\b({'|'.join(DAYS)})\w*days\b": r" every \1 ",
    rf"\b({'|'.join(DAYS)})(?:{_DAY_ENDINGS})\b": r"\1",
    rf"\b({'|'.join(MONTHS)})(?:{_MONTH_ENDINGS})\b": r"\1",
    r"\bnoon\b": " 12 pm ",
    r"\bmidnight\b": " 00:00 ",
    r"早[上晨]?|上午|凌晨|morning|a\.m\.?": " am ",
    r"下午|傍晚|中午(?=\s*(?:12|[12])\b)|afternoon|evening|p\.m\.?": " pm ",
    "晚上?": " night ",
    "秒钟?": " s ",
    "分钟?": " m ",
    "个?(?:小时|钟头)": " h ",
    "天": " d ",
    f"个?{_WEEK}": " w ",
    **{rf"\b{word}\b": str(number) for number, word in enumerate(_NUMBERS)},
    r"\ban?\b": "1",
    r"(?<=\d)(?:st|nd|rd)\b": "th",
    "o['’]clock": "oclock",
    r"\b(?:at|in|on|the|of|and|this|from now|later|after)\b|[,+、和在的]|[以之]?后|[.。]\s*$": " ",
}


def simplified(words: str) -> str:
    words = _rewritten(normalized(words, "NFKC").lower(), _CHINESE_DAYS)
    return _rewritten(re.sub(f"[{_DIGITS}两十]+", _in_digits, words), _REWRITES)


def _rewritten(text: str, rules: dict[str, str]) -> str:
    for pattern, replacement in rules.items():
        text = re.sub(pattern, replacement, text)
    return text


def _in_digits(number: re.Match[str]) -> str:
    tens, ten, ones = number[0].replace("两", "二").partition("十")
    digits = (tens or "一" * bool(ten)) + (ones or "零" * bool(ten))
    return "".join(str(_DIGITS.index(each)) for each in digits)
