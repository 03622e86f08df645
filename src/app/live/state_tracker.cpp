#include "app/live/state_tracker.hpp"

#include <utility>

#include "core/engine/program_lanes.hpp"

namespace animac {
namespace {

constexpr std::size_t copies_kept = 4096;  // a fifth of a second of the densest flood

std::unique_ptr<Desk> desk_for(const Act& act) {
  return std::make_unique<Desk>(act.rig, act.controls, act.scenes);
}

}  // namespace

Prompter::Prompter(Engine& engine)
    : engine_(engine),
      clock_hz_(engine.setup().rate_hz * engine.setup().slow),
      sender_(engine.add_sender(), &add_queue()),
      cast_(engine.cast()),
      desk_(desk_for(cast_->act())),
      frame_(cast_->watch()) {}

EventQueue& Prompter::add_queue() {
  return queues_.emplace_back(std::max(copies_kept, engine_.cast()->act().rig.params().size()));
}

void Prompter::open_at(const Bookmark& bookmark, const Act& act) {
  const auto draw_next_frame = [this] {
    std::vector<float> unheard(engine_.samples_left() * engine_.channels());
    engine_.process(unheard);
    engine_.begin_frame();
    follow(cast_, cast_->watch());
  };
  if (frame_.number < 0) draw_next_frame();
  const OpeningActions actions = opening_actions(act, bookmark, frame_);
  for (const Action& action : actions.first) sender_.push(Event{engine_.now(), action});
  draw_next_frame();
  for (const Action& action : actions.first) {
    if (const auto* nudge = std::get_if<Nudge>(&action)) lend(*nudge);
  }
  for (const Action& action : actions.second) sender_.push(Event{engine_.now(), action});
}

void Prompter::lend(const Nudge& nudge) {
  const auto adds_its_position = [&](const Control& control) {
    return !control.order && control.target == nudge.id && control.blend == Blend::add &&
           !control.is_encoder();
  };
  if (std::ranges::none_of(cast_->act().controls, adds_its_position)) return;
  const Strips& strips = desk_->strips();
  loans_.push_back({nudge.id, nudge.amount, strips.moves(nudge.id), strips.clearings(nudge.id)});
}

void Prompter::settle_loans(bool by_knob) {
  const Strips& strips = desk_->strips();
  for (Loan& loan : loans_) {
    const bool moved = std::exchange(loan.moves, strips.moves(loan.id)) != strips.moves(loan.id);
    if (strips.clearings(loan.id) != loan.clearings) {
      loan.amount = 0;
    } else if (moved && by_knob) {
      sender_.push(
          Event{engine_.now(), Nudge{loan.id, -std::exchange(loan.amount, 0)}, cast_->edition()});
    }
  }
  std::erase_if(loans_, [](const Loan& loan) { return loan.amount == 0; });
}

// As the engine's own desk is handed down.
void Prompter::change_cast(std::shared_ptr<Cast> cast) {
  const Act& act = cast->act();
  const bool is_same_figure = act.name == cast_->act().name;
  Legacy legacy(act, cast_->act(), is_same_figure ? Change::edit : Change::next_figure);
  std::unique_ptr<Desk> desk = desk_for(act);
  desk->take_place_of(*desk_, is_same_figure);
  for (ParamId id = 0; id < legacy.new_ids.size(); ++id) {
    if (const auto heir = legacy.new_ids[id]) desk->strips().inherit(*heir, desk_->strips(), id);
  }
  for (const auto& [heir, i] : legacy.controls)
    desk->patch().wire(heir).inherit(desk_->patch().wire(i));
  std::erase_if(loans_, [&](const Loan& loan) { return !legacy.new_ids[loan.id]; });
  for (Loan& loan : loans_) loan.id = legacy.new_ids[loan.id].value_or(0);

  new_ids_ = std::move(legacy.new_ids);
  desk_ = std::move(desk);
  last_edition_ = std::exchange(cast_, std::move(cast))->edition();
}

void Prompter::play(Event event) {
  const auto renumber = [&](auto& action) {
    if constexpr (requires { action.id; }) {
      if (event.edition == cast_->edition()) return;
      const bool is_known = event.edition == last_edition_ && action.id < new_ids_.size();
      const auto none = static_cast<ParamId>(cast_->act().rig.params().size());
      action.id = is_known ? new_ids_[action.id].value_or(none) : none;
    }
  };
  std::visit(renumber, event.action);
  desk_->receive(event.action, static_cast<double>(event.sample) / clock_hz_);
  settle_loans(std::holds_alternative<MidiMessage>(event.action) ||
               std::holds_alternative<Gesture>(event.action));
}

void Prompter::follow(std::shared_ptr<Cast> cast, Frame frame) {
  const std::scoped_lock lock(mutex_);
  if (cast->edition() < cast_->edition()) return;
  if (cast != cast_) change_cast(std::move(cast));
  const auto due = static_cast<std::int64_t>(std::ceil(frame.start_s * clock_hz_));
  for (;;) {
    const auto sample_of = [](EventQueue& queue) {
      return queue.front() != nullptr ? queue.front()->sample
                                      : std::numeric_limits<std::int64_t>::max();
    };
    EventQueue& earliest = *std::ranges::min_element(queues_, {}, sample_of);
    if (sample_of(earliest) > due) break;
    play(*earliest.front());
    earliest.pop();
  }
  // Jacks and MIDI files choose these too, and their doings are not copied.
  desk_->receive(Order{Verb::bank, frame.cursor.bank}, frame.start_s);
  desk_->receive(Order{Verb::bone, frame.cursor.bone}, frame.start_s);
  values_ = cast_->act().rig.rest();
  desk_->apply(values_, frame.start_s, std::max(frame.start_s - frame_.start_s, 0.0));
  desk_->transport().clear();
  frame_ = std::move(frame);
}

std::vector<Bookmark::Hand> Prompter::hands() const {
  constexpr ParamId bpm = param_id("tempo.bpm");
  const Act& act = cast_->act();
  const ParamTable& params = act.rig.params();
  const Values& rest = act.rig.rest();
  const Strips& strips = desk_->strips();
  std::vector<ParamId> led = led_ids(act.rig, act.moves);
  std::ranges::sort(led);

  // A tapped or clocked tempo never passes the desk.
  const bool has_steady_tempo = std::ranges::count(moved_by_itself(act), bpm) == 0;
  std::vector<Bookmark::Hand> hands;
  if (has_steady_tempo && frame_.bar.bpm > 0 && std::abs(frame_.bar.bpm - rest[bpm]) > 1e-4)
    hands.push_back({params.path(bpm), frame_.bar.bpm});
  for (const ParamId id : strips.touched()) {
    const double total = std::clamp<double>(strips.total(id), -spec::vast, spec::vast);
    const bool is_kept_apart =
        (id == bpm && has_steady_tempo) || id == param_id("keys.run") || id == param_id("keys.at");
    if (is_kept_apart || total == rest[id]) continue;
    const bool adds = std::ranges::binary_search(led, id) && strips.base(id) == rest[id];
    hands.push_back({params.path(id), adds ? total - rest[id] : total, adds});
  }
  return hands;
}

Bookmark Prompter::bookmark() const {
  const std::scoped_lock lock(mutex_);
  Bookmark bookmark{.hands = hands(),
                    .cursor = frame_.cursor,
                    .clock = {.beats = frame_.bar.beats,
                              .beats_run = frame_.bar.running,
                              .key_time = frame_.key_time,
                              .keys_run = frame_.values[param_id("keys.run")] != 0,
                              .tape = frame_.tape,
                              .recording = frame_.recording}};
  for (std::size_t bone = 0; bone < frame_.armed.size(); ++bone) {
    if (frame_.armed[bone] != 0) bookmark.armed.push_back(cast_->act().rig.bones()[bone].name);
  }
  return bookmark;
}

}  // namespace animac
