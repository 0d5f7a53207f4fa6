"""The usual splits of the Chinese Treebank, by the numbers of its files."""

from collections.abc import Sequence
from pathlib import Path

import regex

PARTS = ("train", "dev", "test")
SPLITS = {
    # Jiang et al. (2008), for segmentation and tagging, and in both of our papers.
    "ctb5": ("1-270 400-1151", "301-325", "271-300"),
    # Zhang and Clark (2008), for parsing.
    "ctb5-parsing": ("1-815 1001-1136", "886-931 1148-1151", "816-885 1137-1147"),
    # Shao et al. (2017). They list files 301 and 7013 twice; both are in dev here.
    "ctb9": (
        "44-143 170-270 400-899 1001-1017 1019 1021-1035 1037-1043 1045-1059 1062-1071 1073-1117 1120-1131 "
        "1133-1140 1143-1147 1149-1151 2000-2915 4051-4099 4112-4180 4198-4368 5000-5446 6000-6560 7000-7012",
        "301-326 2916-3030 4100-4106 4181-4189 4369-4390 5447-5492 6561-6630 7013-7014",
        "1-43 144-169 271-300 900-931 1018 1020 1036 1044 1060-1061 1072 1118-1119 1132 1141-1142 1148 3031-3145 "
        "4107-4111 4190-4197 4391-4411 5493-5558 6631-6700 7015-7017",
    ),
}
_FILE_NUMBER = regex.compile(r"(?i)chtb_(\d{1,4})(?!\d)")


def file_numbers(split: str, part: str) -> set[int]:
    ranges = (item.split("-") for item in SPLITS[split][PARTS.index(part)].split())
    return {number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)}


def select_files(files: Sequence[Path], split: str, part: str) -> list[Path]:
    wanted, chosen = file_numbers(split, part), dict[int, Path]()
    for file in files:
        found = _FILE_NUMBER.match(file.name)
        if found and (number := int(found[1])) in wanted and chosen.setdefault(number, file) != file:
            raise ValueError(f"{chosen[number]} and {file} have one number. Name only the folder of bracketed files.")
    if not chosen:
        raise ValueError(f"No file is in {split}'s {part} part, which starts at chtb_{min(wanted):04}.")
    return [chosen[number] for number in sorted(chosen)]
