"""Checks the syntax of all that a build for macOS would compile, and says what it had to leave out.

    macos_syntax.py SOURCE BUILD JOBS

A file is not checked again until its command, or something that it includes, has changed.
"""

import functools
import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# A framework's header, such as CoreAudio/CoreAudio.h, comes only with Apple's own tools.
MISSING_FRAMEWORK = re.compile(r"fatal error: '([A-Z]\w+/\w+\.h)' file not found")


@dataclass
class Outcome:
    files: list[Path]
    lacks: str = ""
    errors: str = ""


@functools.cache
def digest(path: str) -> str:
    return hashlib.sha1(Path(path).read_bytes()).hexdigest() if Path(path).is_file() else ""


def files_in(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'#include "(.*)"', unit.read_text(encoding="utf-8"))]


def check(build: Path, compiler: list[str], unit: Path) -> list[Outcome]:
    files = files_in(unit)
    record = build / "checked" / hashlib.sha1(repr((compiler, unit)).encode()).hexdigest()
    if record.exists() and all(digest(path) == was for path, was in json.loads(record.read_bytes())):
        return [Outcome(files)]

    done = subprocess.run([*compiler, "-fsyntax-only", "-MD", "-MF", "-", str(unit)], cwd=build,
                          capture_output=True, text=True, check=False)
    if done.returncode == 0:
        included = shlex.split(done.stdout.replace("\\\n", ""))[1:]
        record.write_text(json.dumps([(path, digest(path)) for path in included]), encoding="utf-8")
        return [Outcome(files)]
    missing = MISSING_FRAMEWORK.search(done.stderr)
    if missing and len(files) > 1:
        return [outcome for file in files for outcome in check(build, compiler, file)]
    if missing and done.stderr.count("error: ") == 1:
        return [Outcome(files, lacks=missing[1])]
    print(done.stderr, flush=True)
    return [Outcome(files, errors=done.stderr or f"status {done.returncode}")]


def compilations(build: Path) -> list[tuple[list[str], Path]]:
    """Each command, less its output, with its source. CMake's own list leaves out DPF's."""
    entries = json.loads(subprocess.check_output(["ninja", "-t", "compdb"], cwd=build))
    return [(shlex.split(entry["command"].partition(" -MD ")[0]), build / entry["file"]) for entry in entries
            if entry["output"].endswith(".o") and not re.search("cmake_pch|_headers_", entry["file"])]


def main(source: Path, build: Path, jobs: int) -> int:
    (build / "checked").mkdir(exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        checks = [pool.submit(check, build, compiler, unit) for compiler, unit in compilations(build)]
    outcomes = [outcome for each in checks for outcome in each.result()]

    passed = {file.resolve() for each in outcomes if not each.lacks and not each.errors for file in each.files}
    in_build = {file.resolve() for each in outcomes for file in each.files}
    for folder in ("src", "tests", "bench", "fuzz", "examples"):
        files = set((source / folder).rglob("*.cpp"))
        print(f"{folder}: {len(files & passed)} of {len(files & in_build)} files compile")
        for file in sorted(files - in_build):
            print(f"  not part of this build for macOS: {file.relative_to(source)}")
    others = {file.name for file in passed if source not in file.parents or build.resolve() in file.parents}
    print("these compile too:", *sorted(others))
    for lacking in sorted({f"{each.files[0]} needs Apple's {each.lacks}" for each in outcomes if each.lacks}):
        print("not compiled:", lacking.removeprefix(f"{source}/"))
    failed = [each for each in outcomes if each.errors]
    for each in failed:
        print("FAILED, in one of:", *(file.name for file in each.files))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])))
