#include "devices/sound/sound_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <set>

#include "base/diagnostic.hpp"
#include "base/wording.hpp"
#include "devices/names.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/port_audio.hpp"
#include "devices/system/hush.hpp"

namespace animac {
namespace {

constexpr std::array common_rates_hz{44100, 48000, 88200, 96000, 176400, 192000};

std::atomic<int> sound_systems{0};
std::atomic<bool> holds_dead_jack{false};

SoundCard describe(PaDeviceIndex index) {
  const PaDeviceInfo& info = *Pa_GetDeviceInfo(index);
  const PaHostApiInfo& api = *Pa_GetHostApiInfo(info.hostApi);
  const std::string name = info.name;
  const bool alsa_plugin = api.type == paALSA && name.find("(hw:") == std::string::npos;
  return {.name = name,
          .driver = api.type == paJACK ? "JACK" : api.name,
          .outputs = info.maxOutputChannels,
          .inputs = info.maxInputChannels,
          .usual_rate_hz = static_cast<int>(std::lround(info.defaultSampleRate)),
          .resamples = alsa_plugin || api.type == paMME || api.type == paDirectSound,
          .index = index};
}

std::vector<SoundCard> start_portaudio() {
  if (const PaError error = Pa_Initialize(); error != paNoError) {
    throw Error(fmt::format("the sound system did not start ({})", Pa_GetErrorText(error)),
                "set ANIMAC_DRIVER_LOG=1 to see why");
  }
  std::vector<SoundCard> cards(std::max(Pa_GetDeviceCount(), 0));
  for (PaDeviceIndex index = 0; SoundCard& card : cards) card = describe(index++);
  return cards;
}

}  // namespace

void note_jack_death() noexcept {
  if (sound_systems > 0) holds_dead_jack = true;
}

SoundSystem::SoundSystem() {
  const Hushed hushed;
  // It opens every card in turn.
  for (const SoundCard& card : call_driver(start_portaudio, driver_patience * 3 / 2)) {
    if (holds_dead_jack && card.driver == "JACK") continue;
    if (card.outputs > 0) cards_.push_back(card);
    if (card.inputs > 0) input_cards_.push_back(card);
  }
  ++sound_systems;
}

SoundSystem::~SoundSystem() {
  if (holds_dead_jack || !try_driver(Pa_Terminate)) give_driver_up();
  --sound_systems;
}

bool SoundSystem::accepts(const SoundCard& card, int channels, int rate_hz) const {
  const Hushed hushed;
  return call_driver([=] {
    const PaStreamParameters output = output_parameters(card, channels);
    return Pa_IsFormatSupported(nullptr, &output, rate_hz) == paFormatIsSupported;
  });
}

std::vector<int> SoundSystem::rates_hz(const SoundCard& card, int channels) const {
  std::set<int> candidates(common_rates_hz.begin(), common_rates_hz.end());
  const bool usual_will_do =
      card.usual_rate_hz >= *candidates.begin() && card.usual_rate_hz <= *candidates.rbegin();
  if (card.resamples) candidates.clear();
  if (usual_will_do) candidates.insert(card.usual_rate_hz);

  std::vector<int> rates;
  for (const int rate_hz : candidates) {
    if (accepts(card, channels, rate_hz)) rates.push_back(rate_hz);
  }
  return rates;
}

int SoundSystem::choose_rate_hz(const SoundCard& card, int channels,
                                std::optional<int> wanted_hz) const {
  if (channels > card.outputs) {
    throw Error(fmt::format("\"{}\" has {} and the routing needs {}", card.name,
                            counted(card.outputs, "output"), channels),
                "choose others with --channels, or another card");
  }
  if (wanted_hz && accepts(card, channels, *wanted_hz)) return *wanted_hz;

  const std::vector<int> rates = rates_hz(card, channels);
  if (rates.empty()) {
    throw Error(fmt::format("\"{}\" runs at no rate from 44100 to 192000 Hz", card.name),
                "check its settings, and that no other program has it");
  }
  if (!wanted_hz) return rates.back();
  throw Error(fmt::format("\"{}\" cannot run at {} Hz", card.name, *wanted_hz),
              fmt::format("use --rate {}", fmt::join(rates, " or ")));
}

int SoundSystem::input_rate_hz(const SoundCard& card, int channels, int preferred_hz) const {
  if (channels > card.inputs) {
    throw Error(fmt::format("\"{}\" has {} and input {} is asked for", card.name,
                            counted(card.inputs, "input"), channels),
                "use a lower one, or name another card with --input-device");
  }
  std::vector<int> candidates{preferred_hz, card.usual_rate_hz};
  candidates.insert(candidates.end(), common_rates_hz.begin(), common_rates_hz.end());
  const Hushed hushed;
  for (const int rate_hz : candidates) {
    const auto is_taken = [=] {
      const PaStreamParameters input = input_parameters(card, channels);
      return Pa_IsFormatSupported(&input, nullptr, rate_hz) == paFormatIsSupported;
    };
    if (call_driver(is_taken)) return rate_hz;
  }
  throw Error(fmt::format("the inputs of \"{}\" would not open at any rate", card.name),
              "check its settings, and that no other program has it");
}

const SoundCard& find_card(std::span<const SoundCard> cards, std::string_view wanted) {
  std::vector<std::string> names;
  std::vector<std::string> full_names;
  for (const SoundCard& card : cards) {
    names.push_back(card.name);
    full_names.push_back(card.full_name());
  }
  std::vector<std::size_t> found = match_name(wanted, names);
  if (found.empty()) found = match_name(wanted, full_names);
  if (found.size() == 1) return cards[found.front()];

  // No guessing: the wrong card may have loudspeakers on it.
  if (found.empty()) {
    throw Error(fmt::format("no sound card has \"{}\" in its name", wanted),
                cards.empty() ? "none was found at all: plug one in, or start its server"
                              : "choose " + quoted_choices(names));
  }
  names.clear();
  for (const std::size_t index : found) names.push_back(full_names[index]);
  throw Error(fmt::format("several sound cards have \"{}\" in their names", wanted),
              "choose " + quoted_choices(names));
}

}  // namespace animac
