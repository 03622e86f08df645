#include "load/formats/setup_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/scope/output.hpp"
#include "load/formats/tracker_setup.hpp"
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

std::vector<std::string> read_trackers(const TomlValue& value) {
  if (value.type() == TomlValue::Type::number)
    return {std::to_string(value.integer(0, 65535).value_or(0))};
  std::vector<std::string> texts = value.texts();
  if (texts.size() > max_live_bodies)
    value.error("there are too many trackers", fmt::format("give at most {}", max_live_bodies));
  try {
    for (const std::string& text : texts) parse_tracker(text, 0);
  } catch (const Error& error) {
    value.error(error.what(), "");
  }
  return texts;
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
          .scope = scope ? std::optional(path_or_name(*scope, folder)) : std::nullopt,
          .vmc = read_trackers(root["vmc"])};
}

std::string to_toml(const SavedSetup& setup) {
  std::string text = fmt::format(
      "# What `animac play` uses unless its flags say otherwise.\nformat = {}\n", newest_format);
  if (setup.device) text += fmt::format("device = {}\n", toml_quoted(*setup.device));
  if (setup.rate_hz) text += fmt::format("rate = {}\n", *setup.rate_hz);
  if (setup.buffer_frames) text += fmt::format("buffer = {}\n", *setup.buffer_frames);
  if (setup.channels) text += fmt::format("channels = {}\n", toml_quoted(*setup.channels));
  if (setup.scope) text += fmt::format("scope = {}\n", toml_quoted(*setup.scope));
  std::vector<std::string> trackers(setup.vmc.size());
  std::ranges::transform(setup.vmc, trackers.begin(), toml_quoted);
  if (!trackers.empty()) text += fmt::format("vmc = [{}]\n", fmt::join(trackers, ", "));
  return text;
}

}  // namespace animac
