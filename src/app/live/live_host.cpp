#include "app/live/live_host.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "devices/device_names.hpp"

namespace animac {

namespace {

// For the one frame that an engine may draw before it hears any event.
Act darkened(Act act) {
  act.rig.set_rest(param_id("beam.blackout"), 1);
  act.pinned.push_back(param_id("beam.blackout"));
  return act;
}

Act first_act(const Act& act, const PlayPlan& plan) {
  if (plan.bookmark) return darkened(opening_act(act, *plan.bookmark));
  return plan.blackout ? darkened(act) : act;
}

}  // namespace

static_assert(MidiHub::slots == max_midi_ports);

Performance::Performance(const ActRequest& request, const LoadedAct& first, const PlayPlan& plan,
                         Ended ended)
    : accompaniment_(beside(plan.tape, plan.accompaniment)),
      venue_(plan, first.act),
      machine_(plan.tape, first.act, machine_setup(plan, first.act), bulletin_),
      engine_(first_act(first.act, plan), venue_.output(), machine_.start_s(), feeds(plan)),
      prompter_(open_prompter(plan, first.act)),
      hand_(add_sender()),
      thumbs_(add_sender()),
      keeper_hand_(add_sender()),
      repertoire_(request, first, engine_, bulletin_),
      learner_(engine_, repertoire_, bulletin_, add_copies()),
      osc_desk_(engine_, plan.tape.record.has_value(), add_copies()),
      osc_(open_osc(plan)),
      midi_(midi_hooks(plan)),
      beam_(record_beam(plan)),
      has_unheard_sound_((plan.accompaniment.sound || machine_.has_sound()) && plan.slow == 1 &&
                         !venue_.heard_at_hz()),
      inputs_settled_(plan.accompaniment.sound || machine_.has_sound()),
      keeper_(prepare(plan)),
      disk_([this] { tend_disk(); }),
      follower_([this] { follow(); }, std::chrono::milliseconds(10)),
      playback_(
          beam_ ? static_cast<AudioSource&>(*beam_) : engine_, venue_.outlet(),
          hooks(std::move(ended)),
          plan.seconds ? std::optional(*plan.seconds + machine_.count_in_s()) : std::nullopt) {
  // A move waits half a frame, on average, for the next to start.
  const double wait_s = 0.5 / first.act.rig.rest()[param_id("clock.refresh")];
  machine_.set_latency(std::max(playback_.latency_s(), loudspeakers_s_) + wait_s);
  started_ = true;
}

TapeMachine::Setup Performance::machine_setup(const PlayPlan& plan, const Act& act) const {
  const int wanted = plan.tape.input ? 0 : std::max(inputs_heard(act), 2);
  return {.start_s = plan.start_s,
          .seconds = plan.seconds ? std::optional(*plan.seconds / plan.slow) : std::nullopt,
          .sound = plan.accompaniment.sound,
          .heard_at_hz = venue_.heard_at_hz(),
          .live = true,
          .inputs = venue_.input_count(),
          .input_rate_hz = venue_.input_rate_hz(),
          .sound_inputs = plan.slow > 1 ? 0 : std::min(wanted, venue_.input_count())};
}

Feeds Performance::feeds(const PlayPlan& plan) {
  Feeds feeds = machine_.joined(accompaniment_.feeds(venue_.heard_at_hz(), plan.start_s));
  if (feeds.sound == nullptr && !machine_.has_sound()) {
    feeds.sound = venue_.inputs();
    if (venue_.heard_at_hz() && !plan.tape.input) feeds.live_sound = venue_.pass_inputs_on();
  }
  if (Loudspeakers* loudspeakers = venue_.loudspeakers())
    feeds.loudspeakers = &loudspeakers->bridge();
  feeds.notices = &notices_;
  return feeds;
}

std::unique_ptr<Prompter> Performance::open_prompter(const PlayPlan& plan, const Act& act) {
  if (!plan.is_followed && !plan.bookmark) return nullptr;
  auto prompter = std::make_unique<Prompter>(engine_);
  if (plan.bookmark) prompter->open_at(*plan.bookmark, act);
  return prompter;
}

Frame Performance::frame_of(Cast& cast) {
  const std::scoped_lock lock(frames_mutex_);
  return cast.watch();
}

void Performance::follow() {
  if (!prompter_) return;
  try {
    const std::shared_ptr<Cast> playing = cast();
    prompter_->follow(playing, frame_of(*playing));
  } catch (const std::exception& error) {
    bulletin_.warn(error.what());
  }
}

Bookmark Performance::bookmark() {
  follow();
  return prompter_->bookmark();
}

std::unique_ptr<BeamRecorder> Performance::record_beam(const PlayPlan& plan) {
  if (!plan.record_beam) return nullptr;
  const RecordingFormat format{venue_.outlet().rate_hz, engine_.channels(), machine_.start_s(),
                               "animac beam: " + to_string(setup().routing)};
  return std::make_unique<BeamRecorder>(engine_, *plan.record_beam, format, plan.tape.overwrite,
                                        bulletin_);
}

std::unique_ptr<OscInput> Performance::open_osc(const PlayPlan& plan) {
  if (!plan.osc) return nullptr;
  return std::make_unique<OscInput>(
      *plan.osc, [this](const OscMessage& message) { return osc_desk_.hear(message); });
}

MidiHub::Hooks Performance::midi_hooks(const PlayPlan& plan) {
  std::vector<Sender> senders;
  std::generate_n(std::back_inserter(senders), MidiHub::slots, [this] { return add_sender(); });
  return {
      .wanted =
          [this, named = plan.midi](const MidiPort& port) {
            return repertoire_.knows(port.name) || is_asked_for(port, named);
          },
      .arriving = [this](int slot, const std::string& name) { repertoire_.plug_in(slot, name); },
      .gone =
          [this](const std::string& name) {
            bulletin_.warn(name == "animac:in"
                               ? "JACK has gone; its MIDI is joined again when it returns"
                               : name + " has gone; plug it in again to go on");
          },
      .hear =
          [this, senders](int slot, MidiMessage message) {
            message.port = static_cast<std::uint8_t>(slot);
            return senders[slot].push(Event{engine_.now(), message});
          },
      .serial = plan.serial,
      .complain = [this](const std::string& trouble) { bulletin_.warn(trouble); }};
}

// The last steps before the card opens. Gives the keeper's chore.
std::function<void()> Performance::prepare(const PlayPlan& plan) {
  const std::vector<std::string> open = midi_.names();
  for (const std::string& part : plan.midi) {
    const auto fits = [&](const std::string& name) { return port_fits(stable_name(part), name); };
    if (open.empty() || std::ranges::any_of(open, fits)) continue;
    std::vector<std::string> others;
    std::ranges::transform(midi_ports(), std::back_inserter(others), &MidiPort::name);
    bulletin_.warn(fmt::format("no MIDI port has {} in its name yet, plug it in{}", in_quotes(part),
                               others.empty() ? "" : ", or choose " + quoted_choices(others)));
  }
  for (const std::string& wish : plan.learn) {
    if (!learner_.can_learn(wish))
      throw UsageError(std::vector{no_match(cast()->act().rig.params(), wish, {"--learn"})});
  }
  learner_.want(plan.learn);
  if (plan.blackout) hand_.push(Event{0, Order{Verb::blackout, 0, 1}});
  const bool uses_inputs = venue_.input_count() > 0 && (venue_.heard_at_hz() || plan.tape.record);
  if (plan.tape.input || (!inputs_settled_ && (plan.input_device || uses_inputs))) open_inputs();
  if (Loudspeakers* loudspeakers = venue_.loudspeakers()) loudspeakers_s_ = loudspeakers->open();
  keep_house();
  return [this] { keep_house(); };
}

void Performance::open_inputs() {
  inputs_settled_ = true;
  venue_.open_inputs([this](std::span<const float> samples) { machine_.hear(samples); });
}

void Performance::open_joysticks() {
  const auto hear = [this](const JoystickMove& move) {
    const Source source = move.is_button ? Source::button : Source::axis;
    const std::int64_t now = engine_.now();
    thumbs_.push(Event{
        now,
        Gesture{.source = source,
                .channel = static_cast<std::uint8_t>(move.joystick),
                .number = move.number,
                .position = position_at(move.is_button ? move.level : (move.level + 1) / 2, source),
                .time_s = static_cast<double>(now) / setup().rate_hz / setup().slow}});
  };
  joysticks_ = std::make_unique<Joysticks>(
      Joysticks::Hooks{hear, [this](const std::string& news) { bulletin_.tell(news); }});
}

void Performance::tend_disk() {
  try {
    accompaniment_.top_up();
    machine_.feed_deck();
    if (const std::optional<double> time_s = machine_.next_rig_time())
      repertoire_.follow_tape(*time_s);
    if (started_) machine_.record(engine_);
  } catch (const std::exception& error) {
    bulletin_.warn(error.what());
  }
}

void Performance::keep_house() {
  try {
    take_notices();
    learner_.tend();
    if (rounds_++ % 8 != 0) return;
    if (const std::optional<std::string> card = venue_.take_loss())
      bulletin_.warn(fmt::format(
          "the sound on \"{}\" has stopped; to take it again, quit and `animac play --resume`",
          *card));
    repertoire_.reload_if_saved();
    const Repertoire::Status status = repertoire_.status();
    if (!joysticks_ && (status.has_joystick || (Joysticks::are_supported() && learner_.waiting())))
      open_joysticks();
    if (!inputs_settled_ && (status.listens || machine_.wants_inputs())) open_inputs();
  } catch (const std::exception& error) {
    bulletin_.warn(error.what());
  }
}

void Performance::take_notices() {
  for (Notice notice; notices_.pop({&notice, 1}) == 1;) {
    if (const auto* gesture = std::get_if<Gesture>(&notice.news)) learner_.hear(*gesture);
    if (const auto* setting = std::get_if<Setting>(&notice.news)) stored_.push_back(*setting);
    if (const auto* order = std::get_if<Order>(&notice.news);
        order != nullptr && order->verb == Verb::store) {
      repertoire_.keep_scene(notice.edition, order->number, std::exchange(stored_, {}));
    } else if (order != nullptr && order->verb == Verb::key) {
      keep_key(
          {engine_.act_of(notice.edition), notice.edition, *order, std::exchange(stored_, {})});
    } else if (order != nullptr) {
      repertoire_.obey(*order);
    }
    if (const auto* feedback = std::get_if<Feedback>(&notice.news)) {
      for (int slot = 0; slot < MidiHub::slots; ++slot) {
        if (PortSet(feedback->ports)[slot]) midi_.send(slot, feedback->message);
      }
    }
  }
}

void Performance::keep_key(KeyPress press) {
  if (!press.act) return;
  if (const std::scoped_lock lock(keys_mutex_); key_presses_)
    return key_presses_->push_back(std::move(press));
  repertoire_.keep_key(press);
  for (const Action& action : press.sequel())
    keeper_hand_.push(Event{engine_.now(), action, press.edition});
}

std::vector<KeyPress> Performance::take_key_presses() {
  const std::scoped_lock lock(keys_mutex_);
  return std::exchange(key_presses_, std::vector<KeyPress>()).value_or(std::vector<KeyPress>());
}

Playback::Hooks Performance::hooks(Ended ended) {
  const auto darken = [this] {
    engine_.fade_out();
    return engine_.is_dark();
  };
  // Not left to the destructor, which a stuck view may never reach: a JACK client that ends
  // without closing stalls the server for everyone else.
  const auto close = [this, ended = std::move(ended)](const std::string& fault) {
    keeper_.stop();
    follower_.stop();
    take_notices();  // a scene may have been stored at the last moment
    joysticks_.reset();
    disk_.stop();
    if (beam_) beam_->finish();
    machine_.finish(engine_);
    midi_.close();
    venue_.close();
    repertoire_.close_videos();
    if (ended) ended(fault);
  };
  return {darken, close};
}

}  // namespace animac
