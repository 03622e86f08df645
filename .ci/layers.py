"""Checks src/ and tests/ against the section "Folders" of docs/architecture.md.

    layers.py [--build FOLDER]

With a build, it also looks through the symbols of the core and load archives.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

PURE = ("core/", "load/")
UNPORTABLE = ("platform", "devices")
WHOLE_PRODUCT_TESTS = ("support", "install", "picture", "survival")

SYSTEM_HEADER = re.compile(
    r"(sys|linux|mach|mach-o|alsa|pulse|pipewire|CoreAudio|jack|lo|arpa|netinet)/"
    r"|(unistd|fcntl|termios|netdb|poll|pthread|dlfcn|spawn|windows|winsock2|ws2tcpip"
    r"|portaudio|RtMidi|libserialport|uv)\.h"
)
IMPURE_HEADER = re.compile(
    r"(thread|mutex|shared_mutex|condition_variable|future|semaphore|latch|barrier|stop_token"
    r"|fstream|iostream|csignal|fmt/os\.h)$"
)
# A free call, where `resources.exists(path)` is a member's. A declaration has a type before it.
IMPURE_CODE = re.compile(
    r"(?:^|[^\w\s.>]|\breturn|(?<!-)> )\s*(?:fopen|freopen|tmpfile|getenv|setenv|system|popen|printf"
    r"|exists|is_regular_file|is_directory|file_size|last_write_time|canonical|weakly_canonical"
    r"|current_path|temp_directory_path|equivalent|create_directories|directory_iterator)\s*\("
    r"|\b(?:fs|filesystem)::(?!path\b)\w+|\bfmt::print\b|\bstd::(?:j?thread|\w*mutex|async|[io]?fstream)\b"
    r"|\b(?:thread_local|stdin|stdout|stderr|random_device|steady_clock|system_clock)\b"
)
NOT_CONSTANT = r"(?![^=({;]*\b(?:const|constexpr)\b)"
# A static variable anywhere, or one at namespace scope, which clang-format does not indent.
MUTABLE_GLOBAL = re.compile(
    rf"^\s*(?:static|constinit)\s{NOT_CONSTANT}[^(=;{{]*[=;{{]"
    rf"|^(?!(?:class|struct|enum|union|extern|namespace|using|template|typedef)\b|.*\boperator\b){NOT_CONSTANT}"
    r"[A-Za-z][^(=;{]*\s[*&]*\w+\s*[=;{]"
)
IMPURE_SYMBOL = re.compile(
    r" U (?:(?:fopen|open|stat)(?:64)?|(?:secure_)?getenv|dlopen|pthread_(?:create|mutex_lock)"
    r"|std::thread::.*|std::basic_(?:filebuf|[io]?fstream)<.*|std::filesystem::(?:__cxx11::)?"
    r"(?!path\b|__cxx11|filesystem_error|hash_value)[a-z].*)$"
)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
COMMENT_OR_LITERAL = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
)
ROW = re.compile(r"^\| `([a-z_/]+)` \|.*\| `(.*)` \|(.*)\|$", re.MULTILINE)
USES = re.compile(r"\bUSES((?:\s+[a-z_/]+)*)")


class Row(NamedTuple):
    start: str
    may_use: set[str]  # and whatever those may


def table(page: str) -> dict[str, Row]:
    section = page.partition("## Folders\n")[2].partition("\n## ")[0]
    return {
        name: Row(start, set(re.findall(r"[a-z_/]+", uses)))
        for name, start, uses in ROW.findall(section)
    }


def reach(folder: str, edges: Mapping[str, set[str]]) -> set[str]:
    """The folder, and all that can be reached from it."""
    found: set[str] = set()
    waiting = {folder}
    while waiting:
        found |= waiting
        waiting = {used for each in waiting for used in edges.get(each, ())} - found
    return found


def folder_of(path: str, rows: Mapping[str, Row]) -> str | None:
    return next((name for name in rows if f"{path}/".startswith(f"{name}/")), None)


def commands(file: Path, name: str) -> list[str]:
    """The arguments of each call of a CMake command."""
    text = re.sub(r"#.*", "", file.read_text(encoding="utf-8"))
    return re.findall(rf"\b{name}\(([^)]*)\)", text)


def uses_in(arguments: str) -> set[str]:
    return set(" ".join(USES.findall(arguments)).split())


def declared_uses(src: Path) -> dict[str, set[str]]:
    """For each library, the folders after its USES and any linked by a library's name."""
    files = sorted(src.rglob("CMakeLists.txt"))
    uses = {
        call.split()[0]: uses_in(call) for file in files for call in commands(file, "animac_folder")
    }
    folders = {"animac_" + name.replace("/", "_"): name for name in uses}
    for file in files:
        for target, *linked in map(str.split, commands(file, "target_link_libraries")):
            if target in folders:
                uses[folders[target]] |= {folders[each] for each in linked if each in folders}
    return uses


def table_faults(src: Path, rows: Mapping[str, Row], uses: Mapping[str, set[str]]) -> Iterator[str]:
    for name in sorted(uses.keys() ^ rows.keys()):
        yield f"{src / name}: this is in only one of the build and the table"
    may_use = {name: row.may_use for name, row in rows.items()}
    for index, (name, row) in enumerate(rows.items()):
        for used in sorted(row.may_use - set(list(rows)[:index])):
            yield f"{src / name}: it uses {used}, which is not earlier in the table"
        if not (src / name / row.start).is_file():
            yield f"{src / name / row.start}: the table starts here, but there is no such file"
        for used in sorted(uses.get(name, set()) - reach(name, may_use)):
            yield f"{src / name}: its CMakeLists.txt uses {used}, which the table does not allow"


def impurities(file: Path) -> Iterator[str]:
    text = file.read_text(encoding="utf-8")
    code = COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(code.splitlines(), 1):
        if found := IMPURE_CODE.search(line):
            yield f"{file}:{number}: {found[0].strip()} reaches outside, use a Resources or a host"
        elif MUTABLE_GLOBAL.search(line):
            yield f"{file}:{number}: this is a mutable global, make it const or a member"


def source_faults(src: Path, rows: Mapping[str, Row], uses: Mapping[str, set[str]]) -> Iterator[str]:
    included = set()
    for file in sorted(src.rglob("*.[ch]pp")):
        name = folder_of(file.relative_to(src).as_posix(), rows)
        if name is None:
            yield f"{file}: this is in no folder of the table"
            continue
        allowed = reach(name, uses)
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if not (found := INCLUDE.match(line)):
                continue
            place, path = f"{file}:{number}", found[2]
            included.add(path)
            used = folder_of(path, rows)
            is_api = name.startswith("hosts/") and path.startswith("animac/")
            if ".." in path.split("/"):
                yield f"{place}: {path} climbs out of its folder, name it from src/"
            elif (used or found[1] == '"') and used not in allowed and not is_api:
                yield f"{place}: {name} includes {path}, which is not among its USES"
            elif SYSTEM_HEADER.match(path) and name not in UNPORTABLE:
                yield f"{place}: {path} is not portable, use it in platform or devices"
            elif IMPURE_HEADER.match(path) and name.startswith(PURE):
                yield f"{place}: {path} is not for core or load"
        if name.startswith(PURE):
            yield from impurities(file)
    for file in sorted(src.rglob("*.hpp")):
        if file.relative_to(src).as_posix() not in included:
            yield f"{file}: nothing includes this"


def test_faults(root: Path, rows: Mapping[str, Row]) -> Iterator[str]:
    for file in sorted((root / "tests").glob("*/**/CMakeLists.txt")):
        name = file.parent.relative_to(root / "tests").as_posix()
        if not (name in WHOLE_PRODUCT_TESTS or folder_of(name, rows) or (root / "src" / name).is_dir()):
            yield f"{file.parent}: src/ has no such folder"
        if name.startswith("core/"):
            for used in sorted(uses_in(" ".join(commands(file, "animac_tests")))):
                if not used.startswith(PURE) and used not in ("screen", "support"):
                    yield f"{file}: a test of core links {used}, move the cases that need it"


def symbol_faults(listing: str) -> Iterator[str]:
    """Of the output of `nm -AC`, which shows calls however they were written."""
    for line in listing.splitlines():
        if IMPURE_SYMBOL.search(line):
            yield f"{' '.join(line.split())}: this is not for core or load"


def faults(root: Path) -> Iterator[str]:
    rows = table((root / "docs/architecture.md").read_text(encoding="utf-8"))
    uses = declared_uses(root / "src")
    yield from table_faults(root / "src", rows, uses)
    yield from source_faults(root / "src", rows, uses)
    yield from test_faults(root, rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path)
    build = parser.parse_args().build
    found = list(faults(Path()))
    if build:
        archives = [file for name in PURE for file in sorted((build / "src" / name).glob("*.a"))]
        if not archives:
            parser.error(f"core and load are not built in {build}")
        found += symbol_faults(subprocess.check_output(["nm", "-AC", *archives], text=True))
    print("\n".join(found) or "The folders are as docs/architecture.md says.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
