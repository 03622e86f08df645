#include "devices/sound/driver_stream.hpp"

#include <algorithm>

#include "devices/sound/card_driver.hpp"
#include "devices/sound/sound_server.hpp"

namespace animac {

std::unique_ptr<DriverStream> make_driver_stream(const AudioDevice& device) {
  if constexpr (has_sound_servers) {
    if (device.is_behind_server()) return make_server_stream();
  }
  return make_card_stream();
}

int channels_to_open(const AudioDevice& device, int channels) {
  // With the card's own layout, a server has nothing to mix.
  if (device.is_behind_server()) return device.outputs;
  // ALSA pads an odd count by copying the last channel, which would put Z on a fourth output.
  return std::min(channels + channels % 2, device.outputs);
}

}  // namespace animac
