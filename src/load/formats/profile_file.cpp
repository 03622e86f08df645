#include "load/formats/profile_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "load/text/toml/file.hpp"

namespace animac {
namespace {

namespace limit = profile_limits;

// The limits are floats, and 0.2F is a little more than the 0.2 in a file.
double rounded(float bound) { return std::round(bound * 1e6) / 1e6; }

void read(const TomlValue& value, float low, float high, float& number) {
  number = static_cast<float>(value.number(rounded(low), rounded(high)).value_or(number));
}

void read_volts(const TomlValue& value, float& volts) {
  read(value, limit::least_volts, limit::most_volts, volts);
}

void read(const TomlValue& table, ScopeProfile::Deflection& axis) {
  read(table["gain"], -limit::most_gain, limit::most_gain, axis.gain);
  if (std::abs(axis.gain) < limit::least_gain) {
    table["gain"].error("so small a gain would gather the picture's light and burn the tube",
                        fmt::format("use at least {}", limit::least_gain));
  }
  read(table["offset"], -1, 1, axis.offset);
  axis.invert = table["invert"].boolean().value_or(false);
  read(table["droop"], 0, limit::droop_hz, axis.droop_hz);
  read(table["rest"], 0, 1, axis.rest);
}

void read(const TomlValue& table, ScopeProfile::Intensity& z) {
  const auto dark = table["dark"].number(-1, 1);
  const auto full = table["full"].number(-1, 1);
  z.dark = static_cast<float>(dark.value_or(z.dark));
  z.full = static_cast<float>(full.value_or(z.full));
  const bool both_fit = (dark || !table["dark"]) && (full || !table["full"]);
  if (both_fit && std::abs(z.full - z.dark) < limit::least_swing) {
    table[full ? "full" : "dark"].error(
        fmt::format("dark and full are both {}, so the beam would never blank", z.dark),
        "set them apart; where a positive voltage dims, use dark = 1 and full = 0");
  }
  read(table["delay"], -limit::delay_us, limit::delay_us, z.delay_us);
  read(table["gamma"], 1 / limit::gamma, limit::gamma, z.gamma);
  read(table["droop"], 0, limit::droop_hz, z.droop_hz);
  read_volts(table["volts"], z.volts);
  read_volts(table["least_volts"], z.least_volts);
}

void read_deflection(const TomlValue& table, ScopeProfile& profile) {
  read(table["rotation"], -limit::rotation_deg, limit::rotation_deg, profile.rotation_deg);
  read(table["aspect"], 1 / limit::aspect, limit::aspect, profile.aspect);
  read_volts(table["volts"], profile.deflection_volts);
  read(table["slew"], 0, limit::most_slew_per_ms, profile.slew_per_ms);
  if (profile.slew_per_ms > 0 && profile.slew_per_ms < limit::least_slew_per_ms) {
    table["slew"].error("so low a slew limit would all but stop the beam",
                        fmt::format("use at least {} screen unit a millisecond, or 0 for no limit",
                                    limit::least_slew_per_ms));
  }
}

std::optional<Routing> read_routing(const TomlValue& value) {
  const auto text = value.text();
  if (!text) return std::nullopt;
  try {
    return parse_routing(*text);
  } catch (const UsageError& error) {
    value.error(error.what(), "");
    return std::nullopt;
  }
}

template <class T>
std::string line(std::string_view key, const T& value, std::string_view comment) {
  return fmt::format("{:<20}# {}\n", fmt::format("{} = {} ", key, value), comment);
}

std::string volts_line(std::string_view key, float volts, std::string_view comment) {
  return volts > 0 ? line(key, volts, comment) : "";
}

bool is_card(const ProfileFile& file) {
  return file.profile.card_volts > 0 &&
         file.profile == ScopeProfile{.card_volts = file.profile.card_volts};
}

std::string to_toml(const ScopeProfile::Deflection& axis) {
  return line("gain", axis.gain, "out = gain * in + offset") +
         line("offset", axis.offset, "1 is the output's whole range") +
         line("invert", axis.invert, "true mirrors this axis") +
         line("droop", axis.droop_hz, "Hz: the corner of any AC coupling") +
         line("rest", axis.rest, "as gain, for the resting track");
}

}  // namespace

ProfileFile read_profile(TomlFile& toml) {
  const TomlValue root = toml.root();
  ProfileFile file;
  file.routing = read_routing(root["channels"]);
  read_volts(root["card"]["volts"], file.profile.card_volts);
  read(root["x"], file.profile.x);
  read(root["y"], file.profile.y);
  read(root["z"], file.profile.z);
  read_deflection(root["deflection"], file.profile);
  toml.finish();
  return file;
}

ProfileFile paired(ProfileFile one, ProfileFile other) {
  const ProfileFile& card = is_card(one) ? one : other;
  ProfileFile& display = is_card(one) ? other : one;
  if (!is_card(card) || display.profile.card_volts > 0) {
    throw Error("a pair of profiles is one card and one display", "try es-9+vectrex");
  }
  ScopeProfile& profile = display.profile;
  profile.card_volts = card.profile.card_volts;
  if (card.routing) display.routing = card.routing;
  if (!is_z_too_weak(profile)) return display;

  if (std::abs(profile.z.full) > std::abs(profile.z.dark)) {
    throw Error(fmt::format("the card gives {} V, and the display needs {} V on Z to light",
                            profile.card_volts, profile.z.least_volts),
                "amplify Z, or use a stronger card");
  }
  Routing routing = display.routing.value_or(Routing{});
  std::ranges::replace_if(routing.outputs, is_light, Signal::silence);
  display.routing = trimmed(routing);
  return display;
}

std::string to_toml(const ProfileFile& file) {
  const ScopeProfile& profile = file.profile;
  std::string text = fmt::format("# A scope profile for animac.\nformat = {}\n", newest_format);
  if (file.routing) text += fmt::format("channels = {}\n", toml_quoted(to_string(*file.routing)));
  if (profile.card_volts > 0)
    text += "\n[card]\n" + line("volts", profile.card_volts, "its full scale");
  return text + "\n[x]\n" + to_toml(profile.x) + "\n[y]\n" + to_toml(profile.y) + "\n[z]\n" +
         line("dark", profile.z.dark, "the level that blanks the beam") +
         line("full", profile.z.full, "and that lights it fully") +
         line("delay", profile.z.delay_us, "microseconds, positive for later") +
         line("gamma", profile.z.gamma, "the tube's") +
         line("droop", profile.z.droop_hz, "Hz: the corner of any AC coupling") +
         volts_line("volts", profile.z.volts, "the most that Z is given") +
         volts_line("least_volts", profile.z.least_volts, "with less, Z has no effect") +
         "\n[deflection]\n" + line("rotation", profile.rotation_deg, "degrees anticlockwise") +
         line("aspect", profile.aspect, "the display's width over its height") +
         line("slew", profile.slew_per_ms, "screen units a millisecond; 0 is no limit") +
         volts_line("volts", profile.deflection_volts, "the most that X and Y are given");
}

}  // namespace animac
