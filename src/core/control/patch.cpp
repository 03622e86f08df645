#include "core/control/patch.hpp"

#include <map>
#include <tuple>
#include <utility>

namespace animac {

Patch::Patch(std::vector<Control> controls)
    : controls_(std::move(controls)), wires_(controls_.begin(), controls_.end()) {
  lay_leads();
  wire_lamps();
  for (const Control& control : controls_) {
    banks_ = std::max(banks_, control.bank);
    if (is_jack(control.knob.source)) jacks_.set(control.knob.number - 1);
  }
}

// What lower layers lose to a knob. The first is what stands for the knob itself.
std::vector<int> Patch::keys_taken(const Knob& knob) {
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

void Patch::lay_leads() {
  std::map<int, std::vector<std::size_t>, std::greater<>> layers;
  for (std::size_t i = 0; i < controls_.size(); ++i) layers[controls_[i].layer].push_back(i);

  std::map<int, Reach> taken;
  for (const auto& [layer, members] : layers) {
    std::map<int, Reach> taking;
    for (const std::size_t i : members) {
      const Knob& knob = controls_[i].knob;
      Reach reach;
      for (std::size_t port = 0; port < knob.ports.size(); ++port) {
        if (knob.ports[port]) reach |= Reach(knob.channels.to_ulong()) << 16 * port;
      }
      const std::vector<int> keys = keys_taken(knob);
      for (const int each : keys) taking[each] |= reach;
      reach &= ~taken[keys.front()];
      if (reach.any()) leads_.push_back({key(knob.source, knob.number), i, reach});
    }
    for (const auto& [each, reach] : taking) taken[each] |= reach;
  }
  std::ranges::sort(leads_, {}, [](const Lead& lead) { return std::pair(lead.key, lead.wire); });
}

void Patch::wire_lamps() {
  std::map<std::tuple<int, unsigned long, unsigned long>, int> known;
  for (Lead& lead : leads_) {
    if (!controls_[lead.wire].feedback) continue;
    const Knob& knob = controls_[lead.wire].knob;
    const auto [place, is_new] =
        known.try_emplace({lead.key, knob.channels.to_ulong(), knob.ports.to_ulong()},
                          static_cast<int>(lamps_.size()));
    if (is_new) lamps_.push_back({Lamp(knob)});
    lead.lamp = place->second;
    lamps_[lead.lamp].wires.push_back(lead.wire);
  }
}

}  // namespace animac
