#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

struct SoundCard {
  std::string name;
  std::string driver;  // "ALSA", "JACK", "Core Audio" ...
  int outputs = 0;
  int inputs = 0;
  int usual_rate_hz = 0;
  bool resamples = false;  // a mixer in software, which takes any rate and converts it
  int index = 0;           // good for as long as the SoundSystem that gave it

  // Tells apart the names of a card that several drivers offer.
  std::string full_name() const { return name + " [" + driver + "]"; }
};

// PortAudio, for as long as this lives. It sees the cards that were there when the first of these
// was made. Any function may throw Error if the driver hangs.
class SoundSystem {
 public:
  SoundSystem();
  ~SoundSystem();
  SoundSystem(const SoundSystem&) = delete;
  SoundSystem& operator=(const SoundSystem&) = delete;

  // Those that have outputs.
  const std::vector<SoundCard>& cards() const noexcept { return cards_; }
  // Those that have inputs.
  const std::vector<SoundCard>& input_cards() const noexcept { return input_cards_; }

  // Whether the card takes this rate, if only by converting it.
  bool accepts(const SoundCard& card, int channels, int rate_hz) const;

  // The rates from 44.1 to 192 kHz that the card really runs, rising.
  std::vector<int> rates_hz(const SoundCard& card, int channels) const;

  // The rate asked for, or else the card's highest. Throws Error if it cannot run that rate, or
  // has too few outputs.
  int choose_rate_hz(const SoundCard& card, int channels, std::optional<int> wanted_hz) const;

  // The rate at which to open its first so many inputs: the preferred one, if it can. Throws Error
  // if it has too few, or they will not open.
  int input_rate_hz(const SoundCard& card, int channels, int preferred_hz) const;

 private:
  std::vector<SoundCard> cards_;
  std::vector<SoundCard> input_cards_;
};

// [any] Call before joining a JACK server after one has died. libjack then frees every client of
// the old one, PortAudio's too, so a PortAudio that is running then is never shut down, and offers
// JACK no more.
void note_jack_death() noexcept;

// The one card that has `wanted` in its name; a whole name wins. Throws Error, with the choices.
const SoundCard& find_card(std::span<const SoundCard> cards, std::string_view wanted);

}  // namespace animac
