#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// A POV-Ray file and the places in it that a script animates. The rest is kept byte for byte,
// except that UTF-16, which POV-Ray cannot read, becomes UTF-8.
class PovScene {
 public:
  // The script is solved, and outlives this. Throws Error if the file lacks one of its components.
  PovScene(const Script& script, std::size_t scene, std::string bytes, const std::string& file);

  std::string frame_at(double time_s) const;

  struct Splice {
    enum class Kind { removal, value, loose_matrix, matrix };

    std::size_t from, to;
    Kind kind;
    const Component* component;
    std::string colour;  // keywords before the value
  };

 private:
  std::string bytes_;
  std::vector<Splice> splices_;
};

}  // namespace animac::adl
