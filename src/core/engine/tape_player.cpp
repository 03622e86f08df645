#include "core/engine/tape_player.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {

TapePlayer::TapePlayer(const Act& act, const Feeds& feeds, std::uint32_t edition)
    : rig_(act.rig),
      deck_(*feeds.deck),
      overdub_(feeds.record != nullptr && feeds.record->setup().overdubs ? feeds.record : nullptr),
      edition_(edition),
      head_(act, deck_) {}

void TapePlayer::inherit(const TapePlayer& old, const Legacy& legacy) noexcept {
  head_.inherit(old.head_, legacy);
  heard_ = old.heard_;
  undos_ = old.undos_;
  written_ = old.written_;
}

void TapePlayer::obey(const Order& order, double time_s, const Frame& frame, int bone) noexcept {
  if (order.verb == Verb::arm) {
    const std::size_t limb = (order.number > 0 ? order.number : bone) - 1;
    if (limb < rig_.bones().size()) head_.arm_limb(limb, order.switches(head_.is_armed(limb)));
  } else if (order.verb == Verb::disarm) {
    for (ParamId id = 0; id < rig_.params().size(); ++id) head_.arm(id, false);
  } else if (order.verb == Verb::touch) {
    head_.touch() = order.switches(head_.touch());
  } else if (order.verb == Verb::undo && overdub_ != nullptr) {
    head_.let_go();
    overdub_->send({.is_undo = true});
    ++undos_;
  } else if (order.verb == Verb::time_code) {
    deck_.hear_time_code(order.number, order.other == 0, to_flicks(time_s));
  } else {
    move(order, frame);
  }
}

void TapePlayer::move(const Order& order, const Frame& frame) noexcept {
  Transport& transport = deck_.transport();
  const Passage tape = transport.tape();
  const double amount = std::isnan(order.amount) ? 0 : std::clamp(order.amount, -1e7F, 1e7F);
  const Flicks mark = order.other != 0 ? to_flicks(amount) : deck_.heard().time;
  // A clock's tempo has been written into the rig's own value. With none, the tape has the song's.
  const ParamId bpm = param_id("tempo.bpm");
  const double song_bpm =
      frame.bar.bpm > 0 && frame.bar.bpm != rig_.rest()[bpm] ? frame.bar.bpm : frame.values[bpm];
  // clang-format off
  switch (order.verb) {
    case Verb::play:           return order.switches(transport.rolling()) ? transport.play() : transport.roll(false);
    case Verb::stop:           return transport.roll(false);
    case Verb::resume:         return transport.roll(true);
    case Verb::start:          transport.roll(true); [[fallthrough]];
    case Verb::rewind:         return transport.locate(transport.looping() ? transport.loop().from : tape.from);
    case Verb::locate:         return transport.locate(to_flicks(amount * 60 / song_bpm) - deck_.setup().stamp);
    case Verb::seek:           return transport.locate(to_flicks(amount));
    case Verb::skip:           return transport.locate(transport.position() + to_flicks(amount));
    case Verb::scrub:          return transport.locate(tape.from + to_flicks(saturate(order.amount) * to_seconds(tape.to - tape.from)));
    case Verb::next_frame:     return deck_.step(order.number != 0 ? order.number : 1);
    case Verb::previous_frame: return deck_.step(-1);
    case Verb::speed:          return transport.set_speed(amount);
    case Verb::faster:         return transport.set_speed(transport.speed() * 2);
    case Verb::slower:         return transport.set_speed(transport.speed() / 2);
    case Verb::reverse:        return transport.set_speed(std::abs(transport.speed()) * (order.switches(transport.speed() < 0) ? -1 : 1));
    case Verb::loop:           return transport.set_looping(order.switches(transport.looping()));
    case Verb::loop_start:     return transport.mark_loop_start(mark);
    case Verb::loop_end:       transport.mark_loop_end(mark); return transport.set_looping(true);
    default:                   return;
  }
  // clang-format on
}

double TapePlayer::cue() noexcept {
  const double refresh_hz = rig_.rest()[param_id("clock.refresh")];
  const Flicks position = deck_.transport().position();
  const Flicks early =
      deck_.cue(head_.keeps_own_refresh() ? std::optional(refresh_hz) : std::nullopt);
  heard_ = {position - early, 0, deck_.transport().leaps()};
  return to_seconds(early);
}

// Real knobs, and an overdub's blend, take the values over only now.
void TapePlayer::continue_from(const TapePlayer& earlier, const Legacy& legacy) noexcept {
  if (!deck_.setup().live && !deck_.setup().blends_in) head_.inherit(earlier.head_, legacy);
  heard_.time = earlier.heard_.time;
  heard_.speed = earlier.heard_.speed;
}

std::optional<Tile> TapePlayer::turn(double time_s) noexcept {
  const std::optional<Tile> tile = deck_.turn(to_flicks(time_s), head_.keeps_own_refresh());
  before_ = std::exchange(heard_, deck_.heard());
  // What was just recorded must not be wiped by a hand that only rests on its knob.
  if (written_ && heard_.time < *written_ - flicks_per_s / 12) {
    head_.let_go();
    written_.reset();
  }
  return tile;
}

Passage TapePlayer::heard() const noexcept {
  const bool moved_on = !has_leapt() && before_.speed > 0;
  return {moved_on ? before_.time : heard_.time, heard_.time};
}

void TapePlayer::record() noexcept {
  const unsigned pass = heard_.pass + undos_ + overdub_->starts();
  const bool writes = overdub_->is_on() && heard_.is_writable();
  overdub_->set_pass(writes ? std::optional(pass) : std::nullopt);
  if (!writes) return;
  written_ = heard_.time;
  overdub_->send({{heard_.time}, pass, edition_}, head_.live(), head_.weights());
}

void TapePlayer::finish(Frame& frame, Desk& desk) noexcept {
  if (overdub_ != nullptr) record();
  deck_.move_on(to_flicks(frame.end_s) - to_flicks(frame.start_s));

  const Transport& transport = deck_.transport();
  frame.tape = {.present = true,
                .wired = deck_.setup().wired,
                .time_s = to_seconds(deck_.shown().time),
                .begin_s = to_seconds(transport.tape().from),
                .end_s = to_seconds(transport.tape().to),
                .speed = transport.speed(),
                .rolling = transport.rolling(),
                .looping = transport.looping(),
                .loop_from_s = to_seconds(transport.loop().from),
                .loop_to_s = to_seconds(transport.loop().to),
                .touch = head_.touch(),
                .camera_armed = head_.has_armed(param_id("camera.yaw")),
                .beats_left = deck_.shown().beats_left};
  for (std::size_t bone = 0; bone < frame.armed.size(); ++bone)
    frame.armed[bone] = head_.is_armed(bone) ? 1 : 0;

  desk.light(Verb::play, transport.rolling());
  desk.light(Verb::reverse, transport.speed() < 0);
  desk.light(Verb::loop, transport.looping());
  desk.light(Verb::touch, head_.touch());
  desk.show_armed(frame.armed);
}

}  // namespace animac
