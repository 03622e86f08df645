"""Shows that the check of the folders can fail."""

import tempfile
import unittest
from pathlib import Path

import layers

TREE = {
    "base/CMakeLists.txt": "animac_folder(base SOURCES a.cpp)",
    "rig/CMakeLists.txt": "animac_folder(rig\n  USES base\n  PUBLIC glm::glm)",
    "scope/CMakeLists.txt": "animac_folder(scope USES base)",
    "devices/CMakeLists.txt": "animac_folder(devices USES base)",
    "devices/a.cpp": "#include <unistd.h>",
    "beam/CMakeLists.txt": "animac_folder(beam USES rig) # never USES scope",
    "beam/a.cpp": '#include <vector>\n#include "beam/a.hpp"\n#include "base/a.hpp"',
}


def faults_with(changes: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as src:
        for name, text in (TREE | changes).items():
            Path(src, name).parent.mkdir(exist_ok=True)
            Path(src, name).write_text(text, encoding="utf-8")
        return "\n".join(layers.faults(Path(src)))


class LayersTest(unittest.TestCase):
    def test_a_folder_may_use_what_its_own_uses_do(self) -> None:
        self.assertEqual(faults_with({}), "")

    def test_a_forbidden_include_is_found_however_it_is_written(self) -> None:
        for path in ('"scope/a.hpp"', "<scope/a.hpp>", '"beam/../scope/a.hpp"', "<sys/stat.h>"):
            self.assertIn("beam/b.hpp:2:", faults_with({"beam/b.hpp": f"\n#include {path}"}))

    def test_declaring_a_forbidden_use_does_not_allow_it(self) -> None:
        for text in ("animac_folder(beam USES rig scope)", "target_link_libraries(a animac_scope)"):
            self.assertIn("beam may not use scope", faults_with({"beam/CMakeLists.txt": text}))

    def test_a_new_folder_needs_a_row(self) -> None:
        self.assertIn("unknown", faults_with({"other/CMakeLists.txt": ""}))


if __name__ == "__main__":
    unittest.main()
