#include "show/performance.hpp"

#include "show/saved_setup.hpp"

namespace animac {
namespace {

const SoundCard& planned_card(const SoundSystem& sound, const PlayPlan& plan) {
  try {
    return find_card(sound.cards(), plan.device.value_or(""));
  } catch (const Error& error) {
    if (!plan.device_was_saved) throw;
    throw Error(Place{saved_setup_path().string()}, error.what(), "or play with --virtual");
  }
}

}  // namespace

Performance::Stage::Stage(const PlayPlan& plan) {
  output.profile = plan.profile;
  outlet.buffer_frames = plan.buffer_frames;
  if (plan.device) {
    const SoundSystem& system = sound.emplace();
    const SoundCard& card = outlet.card.emplace(planned_card(system, plan));
    output.routing = plan.routing.value_or(default_routing(card.outputs));
    outlet.rate_hz = system.choose_rate_hz(card, output.routing.channels(), plan.rate_hz);
  } else {
    output.routing = plan.routing.value_or(Routing{});
    outlet.rate_hz = plan.rate_hz.value_or(max_rate_hz);
  }
  output.rate_hz = outlet.rate_hz;
}

Performance::Performance(Act act, const PlayPlan& plan, Ended ended)
    : stage_(plan),
      engine_(std::move(act), stage_.output, plan.start_s),
      hand_(engine_.add_sender()),
      midi_(plan.midi, [this] { return midi_sink(); }),
      playback_(engine_, stage_.outlet, hooks(std::move(ended)), plan.seconds) {}

MidiInput::Sink Performance::midi_sink() {
  return [this, &queue = engine_.add_sender()](MidiMessage message) {
    return queue.push(Event{engine_.now(), message});
  };
}

Playback::Hooks Performance::hooks(Ended ended) {
  const auto darken = [this] {
    engine_.fade_out();
    return engine_.is_dark();
  };
  // Not left to the destructor, which a stuck view may never reach: a JACK client that ends
  // without closing stalls the server for everyone else.
  const auto close = [this, ended = std::move(ended)](const std::string& fault) {
    midi_.close();
    stage_.sound.reset();
    if (ended) ended(fault);
  };
  return {darken, close};
}

}  // namespace animac
