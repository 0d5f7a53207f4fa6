"""White space inside words, which dictionaries and hard-wrapped text bring."""

import regex

_BREAK = r"[^\S\n\r\v\f\x85\u2028\u2029]*+[\n\r\v\f\x85\u2028\u2029]\s*+"
_WRAP = regex.compile(rf"(?<=[^\sA-Za-z0-9]){_BREAK}|(?<=\S){_BREAK}(?![A-Za-z0-9])")


def on_one_line(text: str, space: str = " ") -> str:
    """A line break is dropped, unless it parts two Latin words. Any other white space becomes one `space`."""
    return space.join(_WRAP.sub("", text).split())


def each_on_one_line(texts: list[str], space: str = " ") -> list[str]:
    joined = "".join(texts)
    if joined.isprintable() and " " not in joined:  # nearly always
        return texts
    return [text if text.isalnum() else on_one_line(text, space) for text in texts]
