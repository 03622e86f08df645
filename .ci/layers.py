"""Checks that each folder of src/ uses only what it may.

A folder's includes must lie within the USES of its CMakeLists.txt, and those within MAY_USE.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

# A folder may also use whatever these may.
MAY_USE: dict[str, set[str]] = {
    "base": set(),
    "rig": {"base"},
    "control": {"rig"},
    "motion": {"rig"},
    "adl": {"motion"},
    "beam": {"rig"},
    "scope": {"base"},
    "screen": {"base"},
    "tape": {"rig"},
    "engine": {"control", "motion", "beam", "scope", "tape"},
    "formats": {"control", "motion", "scope", "tape"},
    "devices": {"base"},
    "import": {"motion", "devices"},
    "show": {"adl", "engine", "formats", "devices", "screen", "import"},
    "terminal": {"show"},
    "panel": {"show"},
    "cli": {"show", "terminal", "panel"},
    "api": {"show"},
}

# Headers of drivers and of the operating system, which belong in devices alone.
SYSTEM = re.compile(
    r"(sys|linux|alsa|jack|lo|arpa|netinet)/"
    r"|(unistd|fcntl|termios|netdb|poll|windows|winsock2|ws2tcpip|portaudio|RtMidi|libserialport)\.h"
)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
USES = re.compile(r"\bUSES((?:\s+[a-z_]+\b)*)")


def reach(folder: str, edges: Mapping[str, set[str]]) -> set[str]:
    """The folder, and all that can be reached from it."""
    found: set[str] = set()
    waiting = {folder}
    while waiting:
        found |= waiting
        waiting = {used for each in waiting for used in edges.get(each, ())} - found
    return found


def declared_uses(folder: Path) -> set[str]:
    """Those after USES, and any linked by its library's name."""
    text = re.sub(r"#.*", "", (folder / "CMakeLists.txt").read_text(encoding="utf-8"))
    linked = set(re.findall(r"\banimac_([a-z]+)\b(?!\()", text)) & MAY_USE.keys()
    return linked | {name for names in USES.findall(text) for name in names.split()}


def includes(folder: Path) -> Iterator[tuple[str, bool, str]]:
    """Each one's place, whether it is in quotes, and its path."""
    for file in sorted(folder.rglob("*.[ch]pp")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if found := INCLUDE.match(line):
                yield f"{file}:{number}", found[1] == '"', found[2]


def faults(src: Path) -> Iterator[str]:
    uses = {path.name: declared_uses(path) for path in sorted(src.iterdir()) if path.is_dir()}
    for name in uses:
        if name not in MAY_USE:
            yield f"{src / name}: this folder is unknown, add it to MAY_USE in .ci/layers.py"
            continue
        for used in sorted(uses[name] - reach(name, MAY_USE)):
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
    found = list(faults(Path(sys.argv[1])))
    print("\n".join(found) or "Every folder uses only what it may.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
