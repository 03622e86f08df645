#pragma once

#include <string>
#include <vector>

namespace animac {

// Where a rig and its controls and scenes came from. A tape carries it, so as to play with the
// same.
struct Provenance {
  // The text of a map, or of a show, for when the file is no longer there.
  struct Copy {
    std::string text;
    int entry = 0;  // of a show's set list, from 1; 0 for a map

    bool operator==(const Copy&) const = default;
  };

  // Each is a whole path or a shipped name. The show is empty if there was none.
  std::string rig, show;
  std::vector<std::string> maps;  // as --map gave them
  bool use_sidecars = false;      // what was learned and stored counted too
  std::vector<Copy> copies;       // a later one wins
};

}  // namespace animac
