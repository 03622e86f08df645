#include "devices/sound/audio_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"

namespace animac {
namespace {

using CardIndices = std::vector<std::size_t>;

template <class Test>
CardIndices cards_where(std::span<const AudioDevice> devices, const Test& test) {
  CardIndices found;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (test(devices[i])) found.push_back(i);
  }
  return found;
}

CardIndices without_server_duplicates(std::span<const AudioDevice> devices,
                                      const CardIndices& found) {
  CardIndices kept = found;
  std::erase_if(kept, [&](std::size_t i) {
    const AudioDevice& card = devices[i];
    return card.is_behind_server() && std::ranges::any_of(found, [&](std::size_t j) {
             const AudioDevice& other = devices[j];
             return !other.is_behind_server() &&
                    (other.name == card.name ||
                     (!card.hardware.empty() && other.hardware == card.hardware));
           });
  });
  return kept;
}

}  // namespace

bool AudioDevice::has_alias(std::string_view wanted) const {
  const std::string text = lower_case(trimmed(wanted));
  return std::ranges::any_of(aliases, [&](const std::string& alias) {
    return text == lower_case(alias) || text == lower_case(alias + " [ALSA]");
  });
}

void AudioDevice::check_usable() const {
  if (!error.empty()) throw Error(fmt::format("\"{}\" is {}", name, error), remedy);
}

const AudioDevice& find_device(std::span<const AudioDevice> devices, std::string_view wanted) {
  std::vector<std::string> names;
  std::vector<std::string> full_names;
  for (const AudioDevice& card : devices) {
    names.push_back(card.name);
    full_names.push_back(card.full_name());
  }
  CardIndices found = cards_where(devices, [&](const AudioDevice& card) {
    return card.has_alias(wanted) ||
           (!wanted.empty() && wanted == (card.sink.empty() ? card.source : card.sink));
  });
  if (found.empty()) found = match_name(wanted, names);
  if (found.empty()) found = match_name(wanted, full_names);
  // The card's number changes with the order of plugging, and only a bare name matches without it.
  if (found.empty() && wanted.ends_with(") [ALSA]"))
    found = match_name(wanted.substr(0, wanted.rfind(' ')), names);
  if (found.empty()) {
    // PortAudio shortens what follows "CARD: ", so a busy card's name may differ there.
    found = cards_where(devices, [&](const AudioDevice& card) {
      if (card.error.empty() || card.hardware.empty()) return false;
      const std::string device = card.hardware.substr(card.hardware.find(',')) + ')';
      return wanted.starts_with(card.name.substr(0, card.name.find(": ")) + ": ") &&
             wanted.find(device) != std::string_view::npos;
    });
  }
  found = without_server_duplicates(devices, found);
  if (found.size() == 1) {
    devices[found.front()].check_usable();
    return devices[found.front()];
  }

  // No guessing: the wrong device may be connected to loudspeakers.
  if (found.empty()) {
    throw Error(fmt::format("no sound card has \"{}\" in its name", wanted),
                devices.empty() ? "none was found at all: plug one in, or start its server"
                                : "choose " + quoted_choices(names));
  }
  names.clear();
  for (const std::size_t index : found) names.push_back(full_names[index]);
  throw Error(fmt::format("several sound cards have \"{}\" in their names", wanted),
              "choose " + quoted_choices(names));
}

}  // namespace animac
