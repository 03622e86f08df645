"""Shows that the check of the folders can fail."""

import tempfile
import unittest
from pathlib import Path

import layers

PAGE = """## Folders
| `core/base` | maths | `a.hpp` | |
| `core/rig` | the figure | `a.cpp` | core/base |
| `core/scope` | voltages | `a.cpp` | core/base |
| `core/beam` | samples | `a.cpp` | core/rig |
| `devices` | drivers | `a.cpp` | core/base |
"""
CORE = """animac_folder(core/base)
animac_folder(core/rig
  USES core/base PUBLIC glm::glm)
animac_folder(core/scope USES core/base)
animac_folder(core/beam USES core/rig) # never USES core/scope
"""
HARMLESS = """#include "core/beam/skin/a.hpp"
#include "core/base/a.hpp"
constexpr int most = 3;
struct Shape;
bool exists(const fs::path& path);
static int count(int most) {
  static const std::string name = "fopen(";  // not std::thread
  return resources.exists(name) && resources->exists(name);
}
"""
TREE = {
    "docs/architecture.md": PAGE,
    "src/core/CMakeLists.txt": CORE,
    "src/core/base/a.hpp": "",
    "src/core/rig/a.cpp": "",
    "src/core/scope/a.cpp": "",
    "src/core/beam/a.cpp": HARMLESS,
    "src/core/beam/skin/a.hpp": "",
    "src/devices/CMakeLists.txt": "animac_folder(devices USES core/base)",
    "src/devices/a.cpp": "#include <unistd.h>\n#include <thread>\nint count = 0;",
    "tests/core/beam/CMakeLists.txt": "animac_tests(SOURCES a.cpp USES core/scope support)",
    "tests/support/CMakeLists.txt": "",
}


def faults_with(changes: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as root:
        for name, text in (TREE | changes).items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text, encoding="utf-8")
        return "\n".join(layers.faults(Path(root)))


class LayersTest(unittest.TestCase):
    def assert_refused_in_core(self, *lines: str) -> None:
        for line in lines:
            self.assertIn("beam/b.cpp:2:", faults_with({"src/core/beam/b.cpp": f"\n{line}"}), line)

    def test_a_sound_tree_passes(self) -> None:
        self.assertEqual(faults_with({}), "")

    def test_a_forbidden_include_is_found_however_it_is_written(self) -> None:
        paths = ['"core/scope/a.hpp"', "<core/scope/a.hpp>", '"core/beam/../scope/a.hpp"']
        paths += ['"../scope/a.hpp"', "<sys/stat.h>", "<mutex>", "<fstream>"]
        self.assert_refused_in_core(*(f"#include {path}" for path in paths))

    def test_core_cannot_reach_outside(self) -> None:
        self.assert_refused_in_core(
            "  if (exists(path)) f();", "  return is_directory(path);", "  fs::remove(path);",
            '  f(std::getenv("HOME"));', "  std::mutex lock;",
        )

    def test_core_has_no_mutable_global(self) -> None:
        self.assert_refused_in_core(
            "int count = 0;", "  static Cache<int, int> cache;", "inline std::atomic<int> count{0};",
            "  thread_local int count;",
        )

    def test_symbols_show_what_the_text_hides(self) -> None:
        for symbol in ("fopen64", "getenv", "std::filesystem::status(path const&)"):
            self.assertTrue(list(layers.symbol_faults(f"a.a:b.o: U {symbol}")), symbol)
        self.assertFalse(list(layers.symbol_faults("a.a:b.o: U std::filesystem::__cxx11::path::f()")))

    def test_declaring_a_forbidden_use_does_not_allow_it(self) -> None:
        for text in (
            CORE.replace("USES core/rig", "USES core/rig core/scope"),
            CORE + "target_link_libraries(animac_core_beam PRIVATE animac_core_scope)",
        ):
            self.assertIn("uses core/scope", faults_with({"src/core/CMakeLists.txt": text}))

    def test_the_table_is_in_order_and_has_every_folder_and_no_other(self) -> None:
        for page, fault in (
            (PAGE.replace("`a.hpp` | |", "`a.hpp` | core/rig |"), "not earlier"),
            (PAGE + "| `gone` | x | `a` | |", "gone: this is in only"),
            (PAGE.replace("a.cpp", "b.cpp"), "no such file"),
        ):
            self.assertIn(fault, faults_with({"docs/architecture.md": page}))
        self.assertIn("in no folder", faults_with({"src/core/other/a.cpp": ""}))

    def test_a_header_that_nothing_includes_is_found(self) -> None:
        self.assertIn("b.hpp: nothing includes", faults_with({"src/core/beam/b.hpp": ""}))

    def test_tests_mirror_the_sources_and_those_of_core_link_little(self) -> None:
        self.assertIn("no such folder", faults_with({"tests/show/CMakeLists.txt": ""}))
        linking = {"tests/core/rig/CMakeLists.txt": "animac_tests(USES devices)"}
        self.assertIn("links devices", faults_with(linking))


if __name__ == "__main__":
    unittest.main()
