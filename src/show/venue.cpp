#include "show/venue.hpp"

namespace animac {
namespace {

const SoundCard& planned_card(const SoundSystem& sound, const PlayPlan& plan) {
  try {
    return find_card(sound.cards(), plan.device.value_or(""));
  } catch (const Error& error) {
    if (plan.device_named_in.empty()) throw;
    throw Error(Place{plan.device_named_in}, error.what(), "or play with --virtual");
  }
}

}  // namespace

Venue::Venue(const PlayPlan& plan) {
  output_.profile = plan.profile;
  output_.routing = plan.routing.value_or(Routing{});
  outlet_.buffer_frames = plan.buffer_frames;
  outlet_.rate_hz = plan.rate_hz.value_or(max_rate_hz);
  if (plan.device || plan.input_device) {
    const SoundSystem& sound = sound_.emplace();
    if (plan.device) {
      const SoundCard& card = outlet_.card.emplace(planned_card(sound, plan));
      output_.routing = plan.routing.value_or(default_routing(card.outputs));
      outlet_.rate_hz = sound.choose_rate_hz(card, output_.routing.channels(), plan.rate_hz);
    }
    if (!plan.accompaniment.sound) find_inputs(sound, plan);
  }
  output_.rate_hz = outlet_.rate_hz;
}

void Venue::find_inputs(const SoundSystem& sound, const PlayPlan& plan) {
  input_card_ = plan.input_device ? find_card(sound.input_cards(), *plan.input_device)
                                  : outlet_.card.value_or(SoundCard{});
  const int channels = input_card_.inputs = std::min(input_card_.inputs, max_inputs);
  if (channels == 0) return;
  input_rate_hz_ = plan.input_device ? sound.input_rate_hz(input_card_, channels, outlet_.rate_hz)
                                     : outlet_.rate_hz;
  feed_ = std::make_unique<SoundFeed>(SoundFeed::Pace::card, input_rate_hz_, channels);
}

void Venue::open_inputs() {
  if (!feed_)
    throw Error("there are no inputs to listen to", "give --sound FILE or --input-device NAME");
  input_.emplace(
      input_card_, input_card_.inputs, input_rate_hz_, outlet_.buffer_frames,
      [&queue = feed_->queue()](std::span<const float> samples) { queue.push(samples); });
}

void Venue::close() noexcept {
  input_.reset();
  sound_.reset();
}

}  // namespace animac
