"""Shows that the check of the folders can fail."""

import tempfile
import unittest
from pathlib import Path

import layers

PAGE = """## Folders
| `base` | maths | `CMakeLists.txt` | |
| `rig` | the figure | `CMakeLists.txt` | base |
| `scope` | voltages | `CMakeLists.txt` | base |
| `devices` | drivers | `a.cpp` | base |
| `beam` | samples, with `skin/` | `a.cpp` | rig |
"""
TREE = {
    "base/CMakeLists.txt": "animac_folder(base)",
    "rig/CMakeLists.txt": "animac_folder(rig\n  USES base\n  PUBLIC glm::glm)",
    "scope/CMakeLists.txt": "animac_folder(scope USES base)",
    "devices/CMakeLists.txt": "animac_folder(devices SOURCES a.cpp USES base)",
    "devices/a.cpp": "#include <unistd.h>",
    "beam/CMakeLists.txt": "animac_folder(beam SOURCES a.cpp USES rig) # never USES scope",
    "beam/a.cpp": '#include <vector>\n#include "beam/skin/a.hpp"\n#include "base/a.hpp"',
    "beam/skin/a.hpp": "",
}


def faults_with(changes: dict[str, str], page: str = PAGE) -> str:
    with tempfile.TemporaryDirectory() as src:
        for name, text in (TREE | changes).items():
            Path(src, name).parent.mkdir(parents=True, exist_ok=True)
            Path(src, name).write_text(text, encoding="utf-8")
        return "\n".join(layers.faults(Path(src), layers.table(page)))


class LayersTest(unittest.TestCase):
    def test_a_folder_may_use_what_its_own_uses_do(self) -> None:
        self.assertEqual(faults_with({}), "")

    def test_a_forbidden_include_is_found_however_it_is_written(self) -> None:
        for path in ('"scope/a.hpp"', "<scope/a.hpp>", '"beam/../scope/a.hpp"', "<sys/stat.h>"):
            self.assertIn("beam/b.hpp:2:", faults_with({"beam/b.hpp": f"\n#include {path}"}))

    def test_declaring_a_forbidden_use_does_not_allow_it(self) -> None:
        for text in ("animac_folder(beam USES rig scope)", "target_link_libraries(a animac_scope)"):
            self.assertIn("beam may not use scope", faults_with({"beam/CMakeLists.txt": text}))

    def test_the_table_has_every_folder_and_no_other(self) -> None:
        self.assertIn("other: this is in only", faults_with({"other/CMakeLists.txt": ""}))
        self.assertIn("art: this is in only", faults_with({"beam/art/notes": ""}))
        self.assertIn("gone: this is in only", faults_with({}, PAGE + "| `gone` | x | `a` | |"))
        self.assertIn("no such file", faults_with({}, PAGE.replace("a.cpp", "b.cpp")))

    def test_a_file_that_nothing_uses_is_found(self) -> None:
        for name in ("beam/b.cpp", "beam/b.hpp"):
            self.assertIn(f"{name}: nothing uses", faults_with({name: ""}))


if __name__ == "__main__":
    unittest.main()
