"""Checks that every relative link in these Markdown files leads to a file, and to its heading.

    links.py FILE...
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

FENCE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`\n]*`")
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|\b(?:src|href)="([^"]+)"|^\[[^]]+\]: +(\S+)')
HEADING = re.compile(r"^#{1,6} +(.*?) *$", re.MULTILINE)


def prose(page: Path) -> str:
    """The page with its fenced code blanked, so that lines keep their numbers."""
    return FENCE.sub(lambda code: "\n" * code[0].count("\n"), page.read_text(encoding="utf-8"))


@cache
def anchors(page: Path) -> set[str]:
    """As GitHub makes them. A heading that comes again gets -1, -2 and so on."""
    counts = Counter(
        re.sub(r"\]\([^)]*\)|[^\w\- ]", "", heading.lower()).replace(" ", "-")
        for heading in HEADING.findall(prose(page))
    )
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def fault(page: Path, link: str) -> str | None:
    url = urlsplit(link)
    if url.scheme:
        return None
    target = page.parent / unquote(url.path) if url.path else page
    if not target.exists():
        return f"there is no file {target}"
    if url.fragment and target.suffix == ".md" and url.fragment not in anchors(target):
        return f"{target} has no heading #{url.fragment}"
    return None


def faults(page: Path) -> Iterator[str]:
    for number, line in enumerate(prose(page).splitlines(), 1):
        for match in LINK.finditer(CODE.sub(lambda code: " " * len(code[0]), line)):
            if what := fault(page, match[1] or match[2] or match[3]):
                yield f"{page}:{number}:{match.start() + 1}: {what}"


if __name__ == "__main__":
    found = [line for name in sys.argv[1:] for line in faults(Path(name))]
    sys.exit("\n".join(found) or None)
