#include "load/formats/setup_file.hpp"

#include <fmt/format.h>

#include "core/scope/output.hpp"
#include "load/resources/file_names.hpp"

namespace animac {
namespace {

std::optional<std::string> read_channels(const TomlValue& value) {
  std::optional<std::string> text = value.text();
  try {
    if (text) parse_routing(*text);
  } catch (const Error& error) {
    value.error(error.what(), "");
  }
  return text;
}

}  // namespace

std::string path_or_name(const std::string& text, const std::filesystem::path& folder) {
  return is_bare_name(text) ? text : (folder / text).string();
}

SavedSetup read_setup(const TomlValue& root, const std::filesystem::path& folder) {
  const std::optional<std::string> scope = root["scope"].text();
  return {.device = root["device"].text(),
          .rate_hz = root["rate"].integer(min_rate_hz, max_rate_hz),
          .buffer_frames = root["buffer"].integer(min_buffer_frames, max_buffer_frames),
          .channels = read_channels(root["channels"]),
          .scope = scope ? std::optional(path_or_name(*scope, folder)) : std::nullopt};
}

std::string to_toml(const SavedSetup& setup) {
  std::string text = fmt::format(
      "# What `animac play` uses unless its flags say otherwise.\nformat = {}\n", newest_format);
  if (setup.device) text += fmt::format("device = {}\n", toml_quoted(*setup.device));
  if (setup.rate_hz) text += fmt::format("rate = {}\n", *setup.rate_hz);
  if (setup.buffer_frames) text += fmt::format("buffer = {}\n", *setup.buffer_frames);
  if (setup.channels) text += fmt::format("channels = {}\n", toml_quoted(*setup.channels));
  if (setup.scope) text += fmt::format("scope = {}\n", toml_quoted(*setup.scope));
  return text;
}

}  // namespace animac
