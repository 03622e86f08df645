#pragma once

#include "devices/sound/driver_stream.hpp"

// Cards behind PipeWire or PulseAudio, which both answer libpulse. ALSA's plug-ins for them take
// any channels at any rate, mix and resample, and move to another card when one is unplugged.
namespace animac {

// Elsewhere nothing below is defined.
#ifdef __linux__
inline constexpr bool has_sound_servers = true;
#else
inline constexpr bool has_sound_servers = false;
#endif

// [driver] Puts the server's cards in place of ALSA's plug-ins for it, adds the cards that are
// busy, and gives other plug-ins the channels and rates of what lies beneath them.
void correct_alsa_cards(SoundCards& cards);

// The rates that samples pass through on their way out.
struct ServerRates {
  int mixer_hz = 0;
  int card_hz = 0;

  bool are(int rate_hz) const noexcept { return mixer_hz == rate_hz && card_hz == rate_hz; }
};

// Plays a moment of silence at this rate, which is the only way to learn whether the server and the
// card will follow. Throws Error.
ServerRates try_server_rate(const AudioDevice& card, int rate_hz);

// The programs whose sound the server is now mixing into this card.
std::vector<std::string> other_programs_on(const AudioDevice& card);

// What to do about a server that keeps a card from a rate.
std::string server_rate_remedy(const AudioDevice& card);

std::unique_ptr<DriverStream> make_server_stream();

}  // namespace animac
