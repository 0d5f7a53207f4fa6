"""Writing an entity into a table's rows."""

import numpy as np

from ..labels import label_id
from ..tokens.table import BEGIN, ENT_IOB, ENT_TYPE, INSIDE


def mark_entity(rows: np.ndarray, first: int, after: int, label: str) -> None:
    rows[first:after, ENT_IOB : ENT_TYPE + 1] = INSIDE, label_id(label)
    rows[first, ENT_IOB] = BEGIN
