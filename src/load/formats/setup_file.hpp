#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "load/text/toml/file.hpp"

namespace animac {

inline constexpr int min_buffer_frames = 16;
inline constexpr int max_buffer_frames = 16384;

// How this machine is connected to its scope. Each field matches the flag of the same name.
struct SavedSetup {
  std::optional<std::string> device;  // none: the virtual scope
  std::optional<int> rate_hz;
  std::optional<int> buffer_frames;
  std::optional<std::string> channels;
  std::optional<std::string> scope;  // a file beside this one, any other path, or a shipped name
  std::vector<std::string> vmc;

  bool operator==(const SavedSetup&) const = default;
};

// Reads those keys from a file that is in `folder`.
SavedSetup read_setup(const TomlValue& root, const std::filesystem::path& folder);

// A bare name means a shipped file; anything else is a path relative to `folder`.
std::string path_or_name(const std::string& text, const std::filesystem::path& folder);

std::string to_toml(const SavedSetup& setup);

}  // namespace animac
