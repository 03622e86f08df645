#include "core/base/diagnostic.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/text.hpp"

namespace animac {
namespace {

std::string as_lines(const std::vector<Diagnostic>& faults) {
  std::string lines;
  for (const Diagnostic& fault : faults) {
    if (!lines.empty()) lines += '\n';
    lines += to_string(fault);
  }
  return lines;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  std::string text = place.file;
  if (place.line > 0) text += fmt::format(":{}:{}", place.line, place.column);
  if (!text.empty()) text += ": ";
  text += diagnostic.what;
  if (!diagnostic.remedy.empty()) text += ", " + diagnostic.remedy;
  return printable(text);
}

Error::Error(std::string what, std::string remedy)
    : Error(Place{}, std::move(what), std::move(remedy)) {}

Error::Error(Place place, std::string what, std::string remedy)
    : std::runtime_error(to_string({std::move(place), std::move(what), std::move(remedy)})) {}

Error::Error(const std::vector<Diagnostic>& faults) : std::runtime_error(as_lines(faults)) {}

}  // namespace animac
