#pragma once

#include <optional>
#include <string>

#include "core/scope/profile.hpp"
#include "core/scope/routing.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// What a scope profile's file holds.
struct ProfileFile {
  ScopeProfile profile;
  std::optional<Routing> routing;  // its `channels`, which --channels overrides
};

// Throws Error, with the location of each problem.
ProfileFile read_profile(TomlFile& toml);

// A card's profile and a display's as one, in either order. Throws Error if they are not one of
// each, or if the card could never light the display.
ProfileFile paired(ProfileFile one, ProfileFile other);

// The text of a file that reads back as the same profile.
std::string to_toml(const ProfileFile& file);

}  // namespace animac
