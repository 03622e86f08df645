#pragma once

#include <string>
#include <vector>

#include "ui/cli/commands.hpp"

namespace animac {

struct Choices {
  struct Word {
    std::string text;  // more must follow one that ends in a dot or an equals sign
    std::string help;
  };

  std::vector<Word> words;
  bool files = false;  // whether any file will do as well
};

// The possible values of an option, given the prefix `typed`. Some may not begin with it. `rig` is
// the rig named on the command line, if any.
Choices choices_for(const std::string& command, const Option& option, const std::string& typed,
                    const std::string& rig);

}  // namespace animac
