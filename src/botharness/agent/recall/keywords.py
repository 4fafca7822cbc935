"""The words of a question that are worth looking for."""

from botharness.agent.recall.words import UNSPACED
from botharness.core.regex import lazy_regex
from botharness.core.text import normalized

_MOST = 24
_WORD = lazy_regex(r"[^\W_]+(?:[-./@:_][^\W_]+)*")
_CONTRACTION = lazy_regex(r"(?<=\w)['’](?:s|d|m|ll|re|ve)\b|\b\w+n['’]t\b")
#: Such as Will or IT: a capital that does not start a sentence.
_NAME = lazy_regex(r"(?<=\w )[A-Z]\w+|\b[A-Z]{2,}\b|^[A-Z]\w+$")
_QUESTION = lazy_regex(r"(?i)[?？吗呢谁哪]|什么|多少|怎么|^(?:what|when|where|which|who|how)\b")
_ENGLISH = """
    a about after again all also am an and any are as at be because been before being both but by can could did do does
    doing during each for from had has have having he her here hers hey hi him his how i if in into is it its just
    many me might mine more most much must my no nor not of off ok okay on once only or other our ours out over please
    shall she should so some such than thank thanks that the their theirs them then there these they this those through
    to too until up us very was we were what when where whether which while who whom whose why with would yes you your
    yours will"""
_STOP_WORDS = frozenset(_ENGLISH.split())
_CHINESE = lazy_regex(
    "为什么|什么时候|是什么|什么|怎么样|怎么|多少|哪里|哪儿|哪个|哪些|我们|你们|他们|这个|那个|请问|谢谢|你好|一下|来着|"
    "[的了吗呢吧啊呀是我你他她谁哪]"
)


def of(query: str) -> list[str]:
    """Without stop words. Text with no spaces gives each pair of characters, as most of its words are two long."""
    text = _CHINESE.sub(" ", _CONTRACTION.sub("", normalized(query, "NFKC")))
    names = set(_NAME.findall(text.strip())) - {"OK"}
    text = UNSPACED.sub(lambda run: f" {' '.join(_pairs(run[0]))} ", text)
    kept = (word.lower() for word in _WORD.findall(text) if word in names or word.lower() not in _STOP_WORDS)
    return list(dict.fromkeys(kept))[:_MOST]


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
