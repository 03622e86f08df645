#include "core/base/diagnostic.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.hpp"

namespace animac {
namespace {

std::string as_lines(const std::vector<Diagnostic>& errors) {
  std::string lines;
  for (const Diagnostic& error : errors) {
    if (!lines.empty()) lines += '\n';
    lines += to_string(error);
  }
  return lines;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const SourceLocation& place = diagnostic.place;
  std::string text = place.file;
  if (place.line > 0) text += fmt::format(":{}:{}", place.line, place.column);
  if (!text.empty()) text += ": ";
  text += diagnostic.what;
  if (!diagnostic.remedy.empty()) text += ", " + diagnostic.remedy;
  return printable(text);
}

Error::Error(std::string what, std::string remedy)
    : Error(SourceLocation{}, std::move(what), std::move(remedy)) {}

Error::Error(SourceLocation place, std::string what, std::string remedy)
    : std::runtime_error(to_string({std::move(place), std::move(what), std::move(remedy)})) {}

Error::Error(const std::vector<Diagnostic>& errors) : std::runtime_error(as_lines(errors)) {}

}  // namespace animac
