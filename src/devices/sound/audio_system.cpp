#include "devices/sound/audio_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/port_audio.hpp"
#include "devices/sound/sound_server.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {
namespace {

std::atomic<int> sound_systems{0};
std::atomic<bool> holds_dead_jack{false};

SoundCards list_cards() {
  SoundCards cards;
  for (const SoundCard& card : start_port_audio()) {
    if (holds_dead_jack && card.driver == "JACK") continue;
    if (card.outputs > 0) cards.outputs.push_back(card);
    if (card.inputs > 0) cards.inputs.push_back(card);
  }
  return cards;
}

bool is_playable(int rate_hz) {
  return rate_hz >= common_rates_hz.front() && rate_hz <= common_rates_hz.back();
}

void check_fit_for_scope(const SoundCard& card) {
  card.check_usable();
  if (card.is_converter() && !card.is_for_listening) {
    throw Error(fmt::format("\"{}\" may resample or mix what it is given", card.name),
                "choose the card itself: `animac devices` lists them");
  }
}

bool opens_at(const SoundCard& card, bool is_input, int channels, int rate_hz) {
  if (card.native_rates_hz && std::ranges::count(*card.native_rates_hz, rate_hz) == 0) return false;
  const Hushed hushed;
  return call_driver([=] { return port_audio_accepts(card, is_input, channels, rate_hz); });
}

// Every trial takes time and may click the card's relays, so there are as few as can be.
int best_server_rate_hz(const SoundCard& card) {
  if constexpr (has_sound_servers) {
    const ServerRates top = try_server_rate(card, common_rates_hz.back());
    std::set<int, std::greater<>> candidates{top.card_hz, card.usual_rate_hz};
    // PipeWire lands on the card's nearest rate, but PulseAudio falls back on its own default.
    if (card.driver != "PipeWire")
      candidates.insert(common_rates_hz.begin(), common_rates_hz.end() - 1);
    for (const int rate_hz : candidates) {
      if (is_playable(rate_hz) && (top.are(rate_hz) || try_server_rate(card, rate_hz).are(rate_hz)))
        return rate_hz;
    }
    if (top.mixer_hz != top.card_hz && is_playable(top.card_hz)) {
      throw Error(fmt::format("{} would resample \"{}\" from {} to {} Hz", card.driver, card.name,
                              top.mixer_hz, top.card_hz),
                  server_rate_remedy(card));
    }
  }
  throw Error(fmt::format("\"{}\" runs at no rate from 44100 to 192000 Hz", card.name),
              "check its settings");
}

}  // namespace

void note_jack_death() noexcept {
  if (sound_systems > 0) holds_dead_jack = true;
}

bool leads_to_card(const std::string& alias, const std::string& name) {
  const SoundCard usual{.aliases = {"default", "pulse", "pipewire"}};
  if (!usual.has_alias(alias)) return false;
  try {
    const SoundSystem sound;
    return find_card(sound.cards(), name).has_alias(alias);
  } catch (const Error&) {
    return false;
  }
}

SoundSystem::SoundSystem() {
  const Hushed hushed;
  cards_ = call_driver(list_cards, driver_patience * 3 / 2);  // it opens every card in turn
  if constexpr (has_sound_servers) {
    cards_ = call_driver([cards = cards_]() mutable {
      correct_alsa_cards(cards);
      return cards;
    });
  }
  ++sound_systems;
}

SoundSystem::~SoundSystem() {
  if (holds_dead_jack || !try_driver(stop_port_audio)) give_driver_up();
  --sound_systems;
}

bool SoundSystem::accepts(const SoundCard& card, int channels, int rate_hz) const {
  card.check_usable();
  if constexpr (has_sound_servers) {
    if (card.is_behind_server()) return try_server_rate(card, rate_hz).are(rate_hz);
  }
  return opens_at(card, false, channels_to_open(card, channels), rate_hz);
}

std::vector<int> SoundSystem::rates_hz(const SoundCard& card, int channels) const {
  check_fit_for_scope(card);
  std::set<int> candidates(common_rates_hz.begin(), common_rates_hz.end());
  if (card.resamples) candidates.clear();
  if (is_playable(card.usual_rate_hz)) candidates.insert(card.usual_rate_hz);

  std::vector<int> rates;
  for (const int rate_hz : candidates) {
    if (accepts(card, channels, rate_hz)) rates.push_back(rate_hz);
  }
  return rates;
}

int SoundSystem::choose_rate_hz(const SoundCard& card, int channels,
                                std::optional<int> wanted_hz) const {
  check_fit_for_scope(card);
  if (channels > card.outputs) {
    throw Error(fmt::format("\"{}\" has {} and the routing needs {}", card.name,
                            counted(card.outputs, "output"), channels),
                "choose others with --channels, or another card");
  }
  if (wanted_hz && accepts(card, channels, *wanted_hz)) return *wanted_hz;
  if (card.is_behind_server()) {
    const int best_hz = best_server_rate_hz(card);
    if (!wanted_hz) return best_hz;
    if constexpr (has_sound_servers) {
      throw Error(
          fmt::format("\"{}\" cannot run at {} Hz under {}", card.name, *wanted_hz, card.driver),
          fmt::format("use --rate {}; or, if the card has that rate, {}", best_hz,
                      server_rate_remedy(card)));
    }
  }

  const std::vector<int> rates = rates_hz(card, channels);
  if (rates.empty()) {
    throw Error(fmt::format("\"{}\" runs at no rate from 44100 to 192000 Hz", card.name),
                "check its settings, or " + card.remedy);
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
  if (card.is_behind_server()) return card.usual_rate_hz;
  std::vector<int> candidates{preferred_hz, card.usual_rate_hz};
  candidates.insert(candidates.end(), common_rates_hz.begin(), common_rates_hz.end());
  for (const int rate_hz : candidates) {
    if (opens_at(card, true, channels, rate_hz)) return rate_hz;
  }
  throw Error(fmt::format("the inputs of \"{}\" would not open at any rate", card.name),
              "check its settings, or " + card.remedy);
}

}  // namespace animac
