#include "load/import/bone_name.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace animac {

std::string make_bone_name(std::string_view preferred, std::set<std::string>& taken) {
  constexpr std::size_t longest = 100;
  std::string name(preferred.substr(0, longest));
  if (printable(name) != name)
    std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~'; }, '_');
  std::ranges::replace(name, '*', '_');
  if (trimmed(name).empty() || name[0] == '#' || name == "navel") name.insert(0, "joint");
  std::string unused = name;
  for (int number = 2; !taken.insert(unused).second; ++number)
    unused = fmt::format("{}_{}", name, number);
  return unused;
}

}  // namespace animac
