#include "app/live/audio_devices.hpp"

#include <fmt/core.h>

#include "app/view/virtual_scope.hpp"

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

bool pin_card(PlayRequest& request, const PlayPlan& plan, const Outlet& outlet) {
  if (!plan.device || !outlet.card || !outlet.card->has_alias(*plan.device)) return false;
  request.device = outlet.card->full_name();
  request.signal.rate_hz = plan.rate_hz;
  request.signal.scope = plan.scope;
  if (plan.routing) request.signal.channels = to_string(*plan.routing);
  if (plan.buffer_frames > 0) request.buffer_frames = plan.buffer_frames;
  return true;
}

Venue::Venue(const PlayPlan& plan, const Act& act) {
  output_.profile = plan.profile;
  // A recording of the beam keeps x,y,z, as every WAV file does.
  output_.routing = plan.routing.value_or(plan.record_beam ? Routing{} : virtual_routing(act));
  output_.slow = plan.slow;
  outlet_.buffer_frames = plan.buffer_frames;
  outlet_.rate_hz = plan.rate_hz.value_or(max_rate_hz);
  if (plan.device || plan.input_device || plan.monitor) {
    const SoundSystem& sound = sound_.emplace();
    if (plan.device) {
      const SoundCard& card = outlet_.card.emplace(planned_card(sound, plan));
      output_.routing = plan.routing.value_or(default_routing(card.outputs));
      // A show that is under way takes the card as it now is.
      const int channels = output_.routing.channels();
      const bool yields = plan.bookmark && plan.rate_hz && channels <= card.outputs &&
                          !sound.accepts(card, channels, *plan.rate_hz);
      outlet_.rate_hz = sound.choose_rate_hz(card, channels, yields ? std::nullopt : plan.rate_hz);
    }
    if (plan.monitor) find_loudspeakers(sound, *plan.monitor);
    if (!plan.accompaniment.sound || plan.tape.input) find_inputs(sound, plan);
  }
  output_.rate_hz = outlet_.rate_hz;
}

void Venue::find_loudspeakers(const SoundSystem& sound, const std::string& name) {
  SoundCard card = find_card(sound.cards(), name);
  if (card.is_behind_server() && outlet_.card && card.sink == outlet_.card->sink) {
    throw Error(
        fmt::format("\"{}\" is the scope's card, so the sound would be mixed into X and Y",
                    card.name),
        "give --monitor another card, or route sound_left and sound_right to spare outputs");
  }
  card.is_for_listening = true;
  const bool takes_usual =
      card.outputs >= 2 && (card.is_behind_server() || sound.accepts(card, 2, card.usual_rate_hz));
  const int rate_hz =
      takes_usual ? card.usual_rate_hz : sound.choose_rate_hz(card, 2, std::nullopt);
  loudspeakers_ = std::make_unique<Loudspeakers>(card, rate_hz, outlet_.rate_hz);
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

Bridge* Venue::pass_inputs_on() {
  if (feed_) bridge_ = std::make_unique<Bridge>(input_rate_hz_, outlet_.rate_hz);
  return bridge_.get();
}

void Venue::open_inputs(Listener listener) {
  if (!feed_)
    throw Error("there are no inputs to listen to", "give --sound FILE or --input-device NAME");
  const auto hear = [this, listener = std::move(listener)](std::span<const float> samples) {
    feed_->queue().push(samples);
    listener(samples);
    input_heartbeat_.beat();
    const std::size_t width = input_card_.inputs;
    for (std::size_t i = 0; bridge_ && i < samples.size(); i += width)
      bridge_->push(std::array{samples[i], samples[i + (width > 1 ? 1 : 0)]});
  };
  input_.emplace(input_card_, input_card_.inputs, input_rate_hz_, outlet_.buffer_frames, hear);
}

std::optional<std::string> Venue::take_loss() {
  if (loudspeakers_ && loudspeakers_->heartbeat().has_just_stopped()) return loudspeakers_->name();
  if (input_heartbeat_.has_just_stopped()) return input_card_.name;
  return std::nullopt;
}

void Venue::close() noexcept {
  input_.reset();
  if (loudspeakers_) loudspeakers_->close();
  sound_.reset();
}

}  // namespace animac
