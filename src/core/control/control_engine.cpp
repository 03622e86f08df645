#include "core/control/control_engine.hpp"

#include <cmath>
#include <utility>

namespace animac {
namespace {

constexpr ParamId blackout = param_id("beam.blackout");
constexpr double release_smooth_s = 0.05;

// Counts from 1, and goes round.
int stepped(int number, int steps, int count) noexcept {
  return count > 0 ? ((number - 1 + steps) % count + count) % count + 1 : number;
}

// A jog wheel steps by frames. A speed knob spans twice the usual speed each way, with a notch
// there.
Order turned(Verb verb, const Wire& wire, const Gesture& gesture) noexcept {
  if (wire.control().is_encoder()) {
    const int ticks = wire.ticks_of(gesture);
    if (ticks == 0) return {Verb::skip};
    if (verb == Verb::scrub) return {Verb::next_frame, ticks};
    return {ticks > 0 ? Verb::faster : Verb::slower};
  }
  const auto share = static_cast<float>(wire.share_of(gesture));
  if (verb == Verb::scrub) return {.verb = verb, .amount = share};
  const float speed = 4 * share - 2;
  return {.verb = verb, .amount = std::abs(speed - 1) < 0.08F ? 1 : speed};
}

}  // namespace

Desk::Desk(const Rig& rig, std::vector<Control> controls, const std::vector<Scene>& scenes,
           Mailbox mailbox)
    : rig_(rig),
      mailbox_(mailbox),
      patch_(std::move(controls)),
      strips_(rig),
      scenes_(rig, scenes) {
  cursor_.banks = patch_.banks();
}

void Desk::receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING {
  const auto is_fit = [&](ParamId id, float number = 0) {
    return id < rig_.params().size() && std::isfinite(number);
  };
  if (const auto* message = std::get_if<MidiMessage>(&action)) act(*message, time_s);
  if (const auto* gesture = std::get_if<Gesture>(&action)) play({gesture, 1});
  if (const auto* order = std::get_if<Order>(&action)) obey(*order, time_s);
  if (const auto* set = std::get_if<SetValue>(&action);
      set != nullptr && is_fit(set->id, set->value)) {
    strips_.replace(set->id, set->value, set->smooth_s);
  }
  if (const auto* nudge = std::get_if<Nudge>(&action);
      nudge != nullptr && is_fit(nudge->id, nudge->amount)) {
    strips_.nudge(nudge->id, nudge->amount);
  }
  if (const auto* release = std::get_if<Release>(&action);
      release != nullptr && is_fit(release->id)) {
    strips_.glide(release->id, std::nullopt, release_smooth_s);
  }
}

void Desk::hear(const SoundBlock& block) noexcept ANIMAC_NONBLOCKING {
  play(jacks_.hear(block, patch_.jacks()));
}

void Desk::act(const MidiMessage& message, double time_s) noexcept {
  switch (message.kind()) {
    case midi::clock:
      // Two clocks at once would double the tempo, so the first keeps it until it falls silent.
      if (message.port != clock_.order.number && time_s - clock_.time_s < 1) return;
      clock_ = {{.number = message.port}, time_s};
      return obey({Verb::clock, 24}, time_s);
    case midi::start:
      return obey({Verb::start}, time_s);
    case midi::stop:
      return obey({Verb::stop}, time_s);
    case midi::resume:
      return obey({Verb::resume}, time_s);
    case midi::time_code:
      return obey({Verb::time_code, message.data1, message.data2}, time_s);
    case midi::song_position:  // in semiquavers
      return obey({.verb = Verb::locate,
                   .amount = static_cast<float>(128 * message.data2 + message.data1) / 4},
                  time_s);
    default:
      return play(decoder_.decode(message, time_s));
  }
}

void Desk::play(std::span<const Gesture> gestures) noexcept {
  for (const Gesture& gesture : gestures) {
    const bool learnt = learning_ && !is_jack(gesture.source);
    if (learnt) mailbox_.post(gesture);
    const Cursor cursor =
        cursor_;  // a button that changes the bank does not then act in that one too
    patch_.each_wire(gesture, [&](Wire& wire) {
      const Control& control = wire.control();
      if ((learnt || !cursor.admits(control)) && !wire.lets_go(gesture))
        return wire.overhear(gesture);
      if (!control.order) return wire.play(gesture, strips_);
      press(wire, *control.order, gesture);
      wire.overhear(gesture);
    });
  }
}

int Desk::count_of(Verb verb) const noexcept {
  if (verb == Verb::bank) return cursor_.banks;
  return verb == Verb::bone ? static_cast<int>(rig_.bones().size()) : scenes_.highest();
}

// An order with no number takes one from its knob.
void Desk::press(Wire& wire, Order order, const Gesture& gesture) noexcept {
  if (order.verb == Verb::morph) {
    order.amount = static_cast<float>(wire.control().output_at(wire.share_of(gesture)));
    // After a scene at one end has been recalled, the fader is picked up there.
    const bool is_at_an_end = cursor_.scene == order.number || cursor_.scene == order.other;
    const float end = cursor_.scene == order.other ? 1 : 0;
    if (wire.control().takeover != Takeover::jump && is_at_an_end &&
        std::abs(order.amount - end) > pickup_reach)
      return;
  } else if (order.verb == Verb::scrub || order.verb == Verb::speed) {
    order = turned(order.verb, wire, gesture);
  } else if (!picks(order.verb) || order.number > 0) {
    if (!wire.is_press(gesture)) return;
  } else if (gesture.source == Source::any_program) {
    order.number = gesture.position + 1;
  } else {
    const int count = count_of(order.verb);
    const int now = cursor_.number_of(order.verb);
    order.number = wire.control().is_encoder()
                       ? stepped(now, wire.ticks_of(gesture), count)
                       : std::min(1 + static_cast<int>(wire.share_of(gesture) * count), count);
    if (order.number == now) return;
  }
  obey(order, gesture.time_s);
}

void Desk::obey(const Order& order, double time_s) noexcept {
  const auto pick = [&](int& number, Verb verb) {
    if (order.number >= 1 && order.number <= count_of(verb)) number = order.number;
  };
  const auto morph_time_s = [&] { return std::max(strips_.total(param_id("morph.time")), 0.0); };
  switch (order.verb) {
    case Verb::scene:
      if (!scenes_.has(order.number)) break;
      scenes_.recall(cursor_.scene = order.number, morph_time_s(), strips_);
      fader_.reset();
      break;
    case Verb::store:
      scenes_.store(order.number, strips_, mailbox_);
      pick(cursor_.scene, Verb::scene);
      break;
    case Verb::morph:
      if (!(order.amount >= 0 && order.amount <= 1)) break;
      fader_ = order;
      cursor_.scene = 0;
      break;
    case Verb::neutral:
      scenes_.neutral(morph_time_s(), strips_);
      cursor_.scene = 0;
      fader_.reset();
      break;
      // clang-format off
    case Verb::blackout:      strips_.glide(blackout, order.switches(strips_.total(blackout) >= 0.5) ? 1 : 0, 0); break;
    case Verb::bank:          pick(cursor_.bank, Verb::bank); break;
    case Verb::next_bank:     cursor_.bank = stepped(cursor_.bank, 1, cursor_.banks); break;
    case Verb::previous_bank: cursor_.bank = stepped(cursor_.bank, -1, cursor_.banks); break;
    case Verb::bone:          pick(cursor_.bone, Verb::bone); break;
    case Verb::next_bone:     cursor_.bone = stepped(cursor_.bone, 1, count_of(Verb::bone)); break;
    case Verb::previous_bone: cursor_.bone = stepped(cursor_.bone, -1, count_of(Verb::bone)); break;
    case Verb::learn:         learning_ = order.number != 0; break;
    // clang-format on
    case Verb::rig:
    case Verb::next_rig:
    case Verb::previous_rig:
      mailbox_.post(order);
      break;
    default:
      transport_.push_back({order, time_s});
      break;
  }
}

double Desk::lamp_share(const Wire& wire) const noexcept {
  const std::optional<Order>& order = wire.control().order;
  if (!order) return wire.share(strips_);
  if (order->verb == Verb::blackout) return strips_.total(blackout) < 0.5 ? 0 : 1;
  if (order->verb == Verb::arm) {
    const std::size_t bone = (order->number > 0 ? order->number : cursor_.bone) - 1;
    return bone < armed_.size() ? armed_[bone] : 0;
  }
  if (lit_[static_cast<std::size_t>(order->verb)]) return 1;
  return order->number > 0 && order->number == cursor_.number_of(order->verb) ? 1 : 0;
}

void Desk::apply(Values& values, double time_s, double step_s) noexcept ANIMAC_NONBLOCKING {
  play(decoder_.overdue(time_s));
  play(jacks_.moves(time_s));
  if (const auto fader = std::exchange(fader_, std::nullopt))
    scenes_.blend(fader->number, fader->other, fader->amount, strips_);
  strips_.apply(values, step_s);
  patch_.light_lamps(cursor_, mailbox_, [this](const Wire& wire) { return lamp_share(wire); });
}

void Desk::take_place_of(Desk& old, bool same_figure) noexcept {
  std::swap(decoder_, old.decoder_);
  clock_ = old.clock_;
  learning_ = old.learning_;
  lit_ = old.lit_;
  jacks_.inherit(old.jacks_, same_figure);
  if (!same_figure) return;
  cursor_.bank = std::min(old.cursor_.bank, cursor_.banks);
  cursor_.bone = std::max(std::min(old.cursor_.bone, count_of(Verb::bone)), 1);
  cursor_.scene = old.cursor_.scene;
  fader_ = old.fader_;
}

}  // namespace animac
