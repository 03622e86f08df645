"""Checks the folders of src/ against the table in docs/architecture.md.

A folder's includes must lie within the USES of its CMakeLists.txt, and those within its row.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

# Headers of drivers and of the operating system, which belong in devices alone.
SYSTEM = re.compile(
    r"(sys|linux|alsa|pulse|pipewire|CoreAudio|jack|lo|arpa|netinet)/"
    r"|(unistd|fcntl|termios|netdb|poll|windows|winsock2|ws2tcpip|portaudio|RtMidi|libserialport)\.h"
)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
USES = re.compile(r"\bUSES((?:\s+[a-z_]+\b)*)")
ROW = re.compile(r"^\| `([a-z]+)` \|(.*)\| `(.*)` \|(.*)\|$", re.MULTILINE)


class Row(NamedTuple):
    subfolders: set[str]
    start: str
    may_use: set[str]  # and whatever those may


def table(page: str) -> dict[str, Row]:
    section = page.partition("## Folders\n")[2].partition("\n## ")[0]
    return {
        name: Row(set(re.findall(r"`([a-z]+)/`", job)), start, set(re.findall(r"[a-z]+", uses)))
        for name, job, start, uses in ROW.findall(section)
    }


def reach(folder: str, edges: Mapping[str, set[str]]) -> set[str]:
    """The folder, and all that can be reached from it."""
    found: set[str] = set()
    waiting = {folder}
    while waiting:
        found |= waiting
        waiting = {used for each in waiting for used in edges.get(each, ())} - found
    return found


def declared_uses(folder: Path, known: set[str]) -> set[str]:
    """Those after USES, and any linked by its library's name."""
    text = re.sub(r"#.*", "", (folder / "CMakeLists.txt").read_text(encoding="utf-8"))
    linked = set(re.findall(r"\banimac_([a-z]+)\b(?!\()", text)) & known
    return linked | {name for names in USES.findall(text) for name in names.split()}


def includes(folder: Path) -> Iterator[tuple[str, bool, str]]:
    """Each one's place, whether it is in quotes, and its path."""
    for file in sorted(folder.rglob("*.[ch]pp")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if found := INCLUDE.match(line):
                yield f"{file}:{number}", found[1] == '"', found[2]


def mismatches(folder: Path, row: Row) -> Iterator[str]:
    for name in sorted(row.subfolders ^ {path.name for path in folder.iterdir() if path.is_dir()}):
        yield f"{folder / name}: this is in only one of src/ and the table"
    if not (folder / row.start).is_file():
        yield f"{folder / row.start}: the table starts here, but there is no such file"


def unused(src: Path) -> Iterator[str]:
    """Sources that nothing compiles, and headers that nothing includes."""
    included = {path for _, _, path in includes(src)}
    for file in sorted(src.rglob("*.[ch]pp")):
        top, *rest = file.relative_to(src).parts
        listed = re.split(r"[\s()]+", (src / top / "CMakeLists.txt").read_text(encoding="utf-8"))
        if "/".join(rest) not in listed and "/".join([top, *rest]) not in included:
            yield f"{file}: nothing uses this"


def faults(src: Path, rows: Mapping[str, Row]) -> Iterator[str]:
    folders = [path for path in sorted(src.iterdir()) if path.is_dir()]
    uses = {path.name: declared_uses(path, set(rows)) for path in folders}
    may_use = {name: row.may_use for name, row in rows.items()}
    for name in sorted(uses.keys() ^ rows.keys()):
        yield f"{src / name}: this is in only one of src/ and the table"
    yield from unused(src)
    for name in sorted(uses.keys() & rows.keys()):
        yield from mismatches(src / name, rows[name])
        for used in sorted(uses[name] - reach(name, may_use)):
            yield f"{src / name}/CMakeLists.txt: {name} may not use {used}"
        allowed = reach(name, uses) | ({"animac"} if name == "api" else set())
        for place, quoted, path in includes(src / name):
            top = path.split("/")[0]
            if ".." in path.split("/"):
                yield f"{place}: {path} climbs out of its folder, name it from src/"
            elif (quoted or top in uses) and top not in allowed:
                yield f"{place}: {name} includes {path}, which is not among its USES"
            elif SYSTEM.match(path) and name != "devices":
                yield f"{place}: {path} is not portable, use it in devices"


def main() -> int:
    found = list(faults(Path("src"), table(Path("docs/architecture.md").read_text(encoding="utf-8"))))
    print("\n".join(found) or "The folders are as docs/architecture.md says.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
