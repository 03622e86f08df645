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

// What an option's value might be, given that much of it. Some may not begin with `typed`. `rig` is
// the one that the line names, if any.
Choices choices_for(const std::string& command, const Option& option, const std::string& typed,
                    const std::string& rig);

}  // namespace animac
