#pragma once

#include <catch2/catch.hpp>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "app/files/disk.hpp"
#include "load/import/line_file.hpp"
#include "load/import/polyline.hpp"
#include "support/temp_dir.hpp"

namespace animac::test {

// The result of reading a file with this name and content.
struct LineFile {
  std::vector<Diagnostic> warnings;
  LineArt art;

  LineFile(std::string_view name, std::string_view bytes) {
    const TempDir folder;
    art = read_line_art(disk(), folder.write(name, bytes), warnings);
  }
  const LineArt::Level& finest() const { return art.levels.at(0); }
};

// Whether an optional library is missing, shown by `attempt` throwing an error that contains
// `words`.
template <class Attempt>
bool skip_if_unavailable(std::string_view words, Attempt attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) == std::string_view::npos) throw;
    std::cout << "SKIPPED: " << error.what() << '\n';
    return true;
  }
  return false;
}

inline bool lacks_librsvg() {
  return skip_if_unavailable("needs librsvg",
                             [] { return LineFile("a.svg", "<svg><circle r='1'/></svg>"); });
}

}  // namespace animac::test
