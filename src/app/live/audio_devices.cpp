#include "app/live/audio_devices.hpp"

#include <fmt/format.h>

#include "app/view/virtual_scope.hpp"

namespace animac {
namespace {

const AudioDevice& planned_device(const AudioSystem& sound, const PlayPlan& plan) {
  try {
    return find_device(sound.devices(), plan.device.value_or(""));
  } catch (const Error& error) {
    if (plan.device_named_in.empty()) throw;
    throw Error(SourceLocation{plan.device_named_in}, error.what(), "or play with --virtual");
  }
}

// A recording of the beam keeps x,y,z, as every WAV file does.
Routing planned_routing(const PlayPlan& plan, const Program& program,
                        const std::optional<AudioDevice>& device) {
  if (device) return plan.routing.value_or(default_routing(device->outputs));
  return plan.routing.value_or(plan.record_beam ? Routing{} : virtual_routing(program));
}

}  // namespace

bool pin_card(PlayRequest& request, const PlayPlan& plan, const OutputTarget& output_target) {
  if (!plan.device || !output_target.device || !output_target.device->has_alias(*plan.device))
    return false;
  request.device = output_target.device->full_name();
  request.signal.rate_hz = plan.rate_hz;
  request.signal.scope = plan.scope;
  if (plan.routing) request.signal.channels = to_string(*plan.routing);
  if (plan.buffer_frames > 0) request.buffer_frames = plan.buffer_frames;
  return true;
}

AudioDevices::AudioDevices(const PlayPlan& plan, const Program& program) : plan_(plan) {
  output_.profile = plan.profile;
  output_.routing = planned_routing(plan, program, std::nullopt);
  output_.slow = plan.slow;
  output_target_.buffer_frames = plan.buffer_frames;
  output_target_.rate_hz = plan.rate_hz.value_or(max_rate_hz);
  if (plan.device || plan.input_device || plan.monitor) {
    const AudioSystem& sound = sound_.emplace();
    if (plan.device) {
      const AudioDevice& device = output_target_.device.emplace(planned_device(sound, plan));
      output_.routing = planned_routing(plan, program, device);
      // A resumed show accepts another rate if the device no longer supports the old one.
      const int channels = output_.routing.channels();
      const bool yields = plan.is_resumed && plan.rate_hz && channels <= device.outputs &&
                          !sound.accepts(device, channels, *plan.rate_hz);
      output_target_.rate_hz =
          sound.choose_rate_hz(device, channels, yields ? std::nullopt : plan.rate_hz);
    }
    if (plan.monitor) find_loudspeakers(sound, *plan.monitor);
    try {
      find_inputs(sound, plan);
    } catch (const Error&) {
      if (!plan.backing.sound || plan.tape.input) throw;
      input_device_ = {};  // the sound file replaces the inputs
    }
  }
  output_.rate_hz = output_target_.rate_hz;
}

bool AudioDevices::reuse_for(const PlayPlan& plan, const Program& program) {
  const std::optional<AudioDevice>& device = output_target_.device;
  const auto names_this_card = [&] {
    if (plan.device == plan_.device) return true;
    try {
      return plan.device && device && sound_ &&
             planned_device(*sound_, plan).full_name() == device->full_name();
    } catch (const Error&) {
      return false;
    }
  };
  if (has_lost_device_ || !names_this_card() ||
      (plan.rate_hz != plan_.rate_hz && plan.rate_hz != output_target_.rate_hz) ||
      planned_routing(plan, program, device) != output_.routing ||
      plan.buffer_frames != plan_.buffer_frames || plan.slow != plan_.slow ||
      plan.monitor != plan_.monitor || plan.input_device != plan_.input_device)
    return false;
  output_.profile = plan.profile;
  return true;
}

void AudioDevices::find_loudspeakers(const AudioSystem& sound, const std::string& name) {
  AudioDevice device = find_device(sound.devices(), name);
  if (device.is_behind_server() && output_target_.device &&
      device.sink == output_target_.device->sink) {
    throw Error(
        fmt::format("\"{}\" is the scope's card, so the sound would be mixed into X and Y",
                    device.name),
        "give --monitor another card, or route sound_left and sound_right to spare outputs");
  }
  device.is_for_listening = true;
  const bool accepts_default =
      device.outputs >= 2 &&
      (device.is_behind_server() || sound.accepts(device, 2, device.default_rate_hz));
  const int rate_hz =
      accepts_default ? device.default_rate_hz : sound.choose_rate_hz(device, 2, std::nullopt);
  monitor_output_ = std::make_unique<MonitorOutput>(device, rate_hz, output_target_.rate_hz);
}

void AudioDevices::find_inputs(const AudioSystem& sound, const PlayPlan& plan) {
  input_device_ = plan.input_device ? find_device(sound.input_devices(), *plan.input_device)
                                    : output_target_.device.value_or(AudioDevice{});
  const int channels = input_device_.inputs = std::min(input_device_.inputs, max_inputs);
  if (channels == 0) return;
  const bool is_scope_card =
      output_target_.device && output_target_.device->can_share_stream(input_device_);
  const bool is_monitor_card = !is_scope_card && monitor_output_ &&
                               monitor_output_->device().can_share_stream(input_device_);
  const int shared_hz = is_monitor_card ? monitor_output_->rate_hz() : output_target_.rate_hz;
  input_rate_hz_ =
      plan.input_device ? sound.input_rate_hz(input_device_, channels, shared_hz) : shared_hz;
  if ((is_scope_card || is_monitor_card) && input_rate_hz_ == shared_hz) {
    input_stream_ = is_scope_card ? InputStream::scope : InputStream::monitor;
    // ASIO allows no second stream, so its inputs could not be opened later.
    has_opened_inputs_ = input_device_.driver == "ASIO";
  }
  feed_ = std::make_unique<AudioFeed>(AudioFeed::Pace::device, input_rate_hz_, channels);
  resampler_ = std::make_unique<DriftResampler>(input_rate_hz_, output_target_.rate_hz);
}

void AudioDevices::open_inputs() {
  if (!feed_)
    throw Error(
        "there are no inputs to listen to",
        "choose a song or a card that has some, or give --sound FILE or --input-device NAME");
  if (has_opened_inputs_) return;
  // The trial finds inputs that are busy, which must not keep the outputs from opening.
  if (input_stream_ == InputStream::own || has_opened_outputs_ || !sound_ ||
      sound_->input_rate_hz(input_device_, input_device_.inputs, input_rate_hz_) !=
          input_rate_hz_) {
    input_stream_ = InputStream::own;
    input_.emplace(input_device_, input_device_.inputs, input_rate_hz_,
                   output_target_.buffer_frames, [this](std::span<const float> samples) {
                     input_watchdog_.beat();
                     receive(samples);
                   });
  }
  has_opened_inputs_ = true;
}

double AudioDevices::open_monitor() {
  has_opened_outputs_ = true;
  return monitor_output_ ? monitor_output_->open(duplex_inputs(InputStream::monitor)) : 0;
}

DuplexInputs AudioDevices::duplex_inputs(InputStream stream) {
  if (!has_opened_inputs_ || input_stream_ != stream) return {};
  return {input_device_.inputs, [this](std::span<const float> samples) { receive(samples); }};
}

std::vector<AudioDevice> AudioDevices::output_cards() const {
  std::vector<AudioDevice> cards;
  if (output_target_.device) cards.push_back(*output_target_.device);
  if (monitor_output_) cards.push_back(monitor_output_->device());
  return cards;
}

void AudioDevices::connect_inputs(const EnginePorts& ports, Listener listener) {
  input_gate_.close();
  ports_ = ports;
  listener_ = std::move(listener);
  input_gate_.open();
}

void AudioDevices::receive(std::span<const float> samples) noexcept {
  input_gate_.run_if_open([&] {
    if (ports_.sound == feed_.get()) feed_->queue().push(samples);
    listener_(samples);
    const std::size_t width = input_device_.inputs;
    for (std::size_t i = 0; ports_.live_sound != nullptr && i < samples.size(); i += width)
      resampler_->push(std::array{samples[i], samples[i + (width > 1 ? 1 : 0)]});
  });
}

std::optional<std::string> AudioDevices::take_stopped_device() {
  const bool is_monitor = monitor_output_ && monitor_output_->watchdog().has_just_stopped(
                                                 monitor_output_->device().longest_stall());
  if (!is_monitor && !input_watchdog_.has_just_stopped(input_device_.longest_stall()))
    return std::nullopt;
  has_lost_device_ = true;
  const AudioDevice& device = is_monitor ? monitor_output_->device() : input_device_;
  // ALSA's thread would spin at real-time priority. Closing another driver's could block for ever.
  if (device.driver == "ALSA") is_monitor ? monitor_output_->abort() : input_.reset();
  return device.name;
}

void AudioDevices::close() noexcept {
  input_.reset();
  if (monitor_output_) monitor_output_->close();
  sound_.reset();
}

}  // namespace animac
