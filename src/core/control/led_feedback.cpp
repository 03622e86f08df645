#include "core/control/led_feedback.hpp"

#include <bit>

namespace animac {

void LedFeedback::show(double normalized, const NotificationSender& notifier) noexcept {
  const int position = position_at(normalized, knob_.source);
  if (position == shown_ || !notifier.has_room(4)) return;
  shown_ = position;

  const int channel = std::countr_zero(knob_.channels.to_ulong());
  const auto send = [&](int kind, int first, int second) {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    notifier.post(Feedback{{byte(kind + channel), byte(first), byte(second)},
                           static_cast<std::uint16_t>(knob_.ports.to_ulong())});
  };
  const auto send_pair = [&](int cc) {
    send(midi::control_change, cc, position / 128);
    send(midi::control_change, cc + 32, position % 128);
  };
  if (knob_.source == Source::nrpn || knob_.source == Source::nrpn_coarse) {
    send(midi::control_change, 99, knob_.number / 128);
    send(midi::control_change, 98, knob_.number % 128);
  }
  switch (knob_.source) {
    case Source::cc:
      return send(midi::control_change, knob_.number, position);
    case Source::cc_pair:
      return send_pair(knob_.number);
    case Source::nrpn:
      return send_pair(6);
    case Source::nrpn_coarse:
      return send(midi::control_change, 6, position);
    case Source::note:
      return send(midi::note_on, knob_.number, position);
    case Source::bend:
      return send(midi::bend, position % 128, position / 128);
    default:
      return;
  }
}

}  // namespace animac
