#include "core/control/patch.hpp"

#include <map>
#include <tuple>
#include <utility>

namespace animac {

Patch::Patch(std::vector<Control> controls)
    : controls_(std::move(controls)), bindings_(controls_.begin(), controls_.end()) {
  build_connections();
  bind_leds();
  for (const Control& control : controls_) {
    banks_ = std::max(banks_, control.bank);
    if (is_cv_input(control.knob.source)) cv_inputs_.set(control.knob.number - 1);
  }
}

// The keys that a knob shadows in lower layers. The first identifies the knob itself.
std::vector<int> Patch::keys_shadowed(const Knob& knob) {
  const auto cc = [](int number) { return key(Source::cc, number); };
  switch (knob.source) {
    case Source::cc_pair:
      return {cc(knob.number), cc(knob.number + 32)};
    case Source::nrpn:
    case Source::nrpn_coarse:
      return {key(Source::nrpn, knob.number), cc(6), cc(38), cc(98), cc(99)};
    case Source::gate:
      return {key(Source::voltage, knob.number)};
    default:
      return {key(knob.source, knob.number)};
  }
}

void Patch::build_connections() {
  std::map<int, std::vector<std::size_t>, std::greater<>> layers;
  for (std::size_t i = 0; i < controls_.size(); ++i) layers[controls_[i].layer].push_back(i);

  std::map<int, ChannelMask> taken;
  for (const auto& [layer, members] : layers) {
    std::map<int, ChannelMask> taking;
    for (const std::size_t i : members) {
      const Knob& knob = controls_[i].knob;
      ChannelMask mask;
      for (std::size_t port = 0; port < knob.ports.size(); ++port) {
        if (knob.ports[port]) mask |= ChannelMask(knob.channels.to_ulong()) << 16 * port;
      }
      const std::vector<int> keys = keys_shadowed(knob);
      for (const int each : keys) taking[each] |= mask;
      mask &= ~taken[keys.front()];
      if (mask.any()) connections_.push_back({key(knob.source, knob.number), i, mask});
    }
    for (const auto& [each, mask] : taking) taken[each] |= mask;
  }
  std::ranges::sort(connections_, {}, [](const Connection& connection) {
    return std::pair(connection.key, connection.binding);
  });
}

std::vector<bool> Patch::connected() const {
  std::vector<bool> is_connected(controls_.size());
  for (const Connection& connection : connections_) is_connected[connection.binding] = true;
  return is_connected;
}

void Patch::bind_leds() {
  std::map<std::tuple<int, unsigned long, unsigned long>, int> known;
  for (Connection& connection : connections_) {
    if (!controls_[connection.binding].feedback) continue;
    const Knob& knob = controls_[connection.binding].knob;
    const auto [place, is_new] =
        known.try_emplace({connection.key, knob.channels.to_ulong(), knob.ports.to_ulong()},
                          static_cast<int>(leds_.size()));
    if (is_new) leds_.push_back({LedFeedback(knob)});
    connection.led = place->second;
    leds_[connection.led].bindings.push_back(connection.binding);
  }
}

}  // namespace animac
