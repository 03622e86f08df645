#include "show/performance.hpp"

#include <fmt/core.h>

#include <utility>

#include "devices/names.hpp"
#include "formats/wording.hpp"

namespace animac {

static_assert(MidiHub::slots == max_midi_ports);

Performance::Keeper::Keeper(std::function<void()> chore)
    : thread_([this, chore = std::move(chore)] {
        for (; !stopping_; std::this_thread::sleep_for(std::chrono::milliseconds(5))) chore();
      }) {}

void Performance::Keeper::stop() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

Performance::Performance(const ActRequest& request, const LoadedAct& first, const PlayPlan& plan,
                         Ended ended)
    : accompaniment_(plan.accompaniment),
      venue_(plan),
      engine_(first.act, venue_.output(), plan.start_s, feeds(plan)),
      hand_(engine_.add_sender()),
      repertoire_(request, first, engine_, bulletin_),
      learner_(engine_, repertoire_, bulletin_),
      osc_desk_(engine_),
      osc_(open_osc(plan)),
      midi_(midi_hooks(plan)),
      has_sound_(plan.accompaniment.sound),
      keeper_(prepare(plan)),
      playback_(engine_, venue_.outlet(), hooks(std::move(ended)), plan.seconds) {}

Feeds Performance::feeds(const PlayPlan& plan) {
  Feeds feeds = accompaniment_.feeds(venue_.output(), plan.start_s);
  if (feeds.sound == nullptr) feeds.sound = venue_.inputs();
  feeds.notices = &notices_;
  return feeds;
}

std::unique_ptr<OscInput> Performance::open_osc(const PlayPlan& plan) {
  if (!plan.osc) return nullptr;
  return std::make_unique<OscInput>(
      *plan.osc, [this](const OscMessage& message) { return osc_desk_.hear(message); });
}

// A program's port is never taken unasked: it may be playing something else, or animac:in as well.
MidiHub::Hooks Performance::midi_hooks(const PlayPlan& plan) {
  std::array<EventQueue*, MidiHub::slots> queues{};
  for (EventQueue*& queue : queues) queue = &engine_.add_sender();
  return {
      .wanted =
          [this, named = plan.midi](const MidiPort& port) {
            const auto fits = [&](const std::string& part) {
              return port_fits(stable_name(part), port.name);
            };
            return repertoire_.knows(port.name) ||
                   (named.empty() ? port.hardware : std::ranges::any_of(named, fits));
          },
      .arriving = [this](int slot, const std::string& name) { repertoire_.plug_in(slot, name); },
      .gone =
          [this](const std::string& name) {
            bulletin_.warn(name + " has gone; plug it in again to go on");
          },
      .hear =
          [this, queues](int slot, MidiMessage message) {
            message.port = static_cast<std::uint8_t>(slot);
            return queues[slot]->push(Event{engine_.now(), message});
          }};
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
  if (plan.input_device && !std::exchange(has_sound_, true)) venue_.open_inputs();
  keep_house();
  return [this] { keep_house(); };
}

void Performance::keep_house() {
  try {
    take_notices();
    accompaniment_.top_up();
    learner_.tend();
    if (rounds_++ % 8 != 0) return;
    repertoire_.reload_if_saved();
    if (repertoire_.status().listens && !std::exchange(has_sound_, true)) venue_.open_inputs();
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

Playback::Hooks Performance::hooks(Ended ended) {
  const auto darken = [this] {
    engine_.fade_out();
    return engine_.is_dark();
  };
  // Not left to the destructor, which a stuck view may never reach: a JACK client that ends
  // without closing stalls the server for everyone else.
  const auto close = [this, ended = std::move(ended)](const std::string& fault) {
    keeper_.stop();
    take_notices();  // a scene may have been stored at the last moment
    midi_.close();
    venue_.close();
    if (ended) ended(fault);
  };
  return {darken, close};
}

}  // namespace animac
