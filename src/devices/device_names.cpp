#include "devices/device_names.hpp"

#include "core/base/text.hpp"

namespace animac {
namespace {

// Takes "DIGITS<separator>DIGITS" and `before` it off the end of the text, if they are there.
bool drop_number_pair(std::string_view& text, std::string_view before, char separator) {
  const auto drop_digits = [](std::string_view& from) {
    const std::size_t kept = from.find_last_not_of("0123456789") + 1;
    const bool any = kept < from.size();
    from = from.substr(0, kept);
    return any;
  };
  std::string_view rest = text;
  if (!drop_digits(rest) || !rest.ends_with(separator)) return false;
  rest.remove_suffix(1);
  if (!drop_digits(rest) || !rest.ends_with(before)) return false;
  text = rest.substr(0, rest.size() - before.size());
  return true;
}

}  // namespace

std::vector<std::size_t> match_name(std::string_view wanted, std::span<const std::string> names) {
  const std::string part = lower_case(trimmed(stable_name(wanted)));
  if (part.empty()) return {};
  std::vector<std::size_t> exact;
  std::vector<std::size_t> whole;
  std::vector<std::size_t> partial;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == wanted) exact.push_back(i);
    if (lower_case(stable_name(names[i])) == part) whole.push_back(i);
    if (lower_case(names[i]).find(part) != std::string::npos) partial.push_back(i);
  }
  if (!exact.empty()) return exact;
  return whole.empty() ? partial : whole;
}

std::string stable_name(std::string_view name) {
  if (drop_number_pair(name, " ", ':') || !name.ends_with(')')) return std::string(name);
  std::string_view device = name.substr(0, name.size() - 1);
  if (!drop_number_pair(device, " (hw:", ',')) return std::string(name);
  return std::string(device) + " (hw:" + std::string(name.substr(name.rfind(',')));
}

std::string quoted_choices(std::span<const std::string> names) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 < names.size() ? ", " : " or ";
    list += '"' + names[i] + '"';
  }
  return list;
}

}  // namespace animac
