"""Names for sentences, which the CoNLL-U and TSV output share."""

from collections.abc import Sequence
from itertools import count, groupby

from ..corpus.records import Origin


class SentenceIds:
    """Running numbers. With an origin they count within its line, so that ids are unique across shards."""

    def __init__(self) -> None:
        self._numbers = count(1)

    def take(self, origins: Sequence[Origin | None]) -> list[str]:
        """For the sentences of one record."""
        if not (origins and origins[0]):
            return [str(next(self._numbers)) for _ in origins]
        ids = (f"{origin}:{number}" for origin, own in groupby(origins) for number, _ in enumerate(own, 1))
        return [own.replace("/", "%2F") for own in ids]  # a slash is reserved in CoNLL-U's ids
