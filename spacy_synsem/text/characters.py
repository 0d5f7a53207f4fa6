"""Classes of characters that several rules share, as parts of regular expressions."""

SPACE = r"[\s\x1c-\x1f]"  # exactly str.isspace
FILLER = r"[\s\p{Cc}\p{Cf}]"
VISIBLE = r"[^\s\p{Cc}\p{Cf}]"
MARK = r"[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]"
# A letter of a script that puts spaces between its words. It needs the flag `regex.V1`.
LETTER = r"[\p{L}--[\p{Han}\p{Bopomofo}\p{Hiragana}\p{Katakana}\p{Hangul}ー]]"
# A grapheme cluster. At each flag `\X` counts all the flags before it, which takes quadratic time.
CLUSTER = rf"(?:\p{{Regional_Indicator}}{{1,2}}+{MARK}*+|\X)"

# These go between the brackets of a class.
LINE_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
STRONG_STOPS = "。！？!?｡‼⁇⁈⁉"
STOPS = STRONG_STOPS + "…⋯.．"
CLOSERS = r"”’」』）)》〉】〕］\]"
