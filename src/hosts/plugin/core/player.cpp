#include "hosts/plugin/core/player.hpp"

#include "platform/steady_time.hpp"

namespace animac {
namespace {

constexpr double tap_s = 0.2;
// Less is a host's rounding or a change of its speed, which the processor follows by itself.
constexpr double least_leap_s = 0.002;
// Some hosts give the beat in whole ticks, and would make it depend on where their blocks begin.
constexpr double tick_beats = 0.002;

OutputSetup output_setup_of(const Player::Setup& setup, double rate_hz) {
  const bool has_z = setup.has_z && !is_z_too_weak(setup.profile);
  return {rate_hz,
          {{Signal::x, Signal::y, has_z ? Signal::z : Signal::silence, Signal::audio_left,
            Signal::audio_right}},
          setup.profile};
}

std::optional<HostTransport> transport_after(const std::optional<HostTransport>& host,
                                             double step_s) noexcept {
  return host ? std::optional(later_by(*host, step_s)) : std::nullopt;
}

}  // namespace

Player::Player(Program program, const Setup& setup, const ProcessorState& state,
               const HostValues& values)
    : values_(values),
      converter_(setup.host_hz),
      processor_(std::move(program), output_setup_of(setup, converter_.engine_hz()), 0,
                 {.notifications = &notifications_,
                  .host_inputs = plugin_inputs,
                  .automation = automation_.for_frame()},
                 state),
      delayed_(processor_,
               converter_.whole(lead_for(processor_.instance()->program().rig, processor_.setup())),
               steady_time_s, [this](std::int64_t sample) { automation_.move_to(sample); }),
      tap_(static_cast<std::size_t>(tap_s * converter_.engine_hz()) * plugin_outputs) {}

bool Player::suits(const Rig& rig) const {
  constexpr double tolerance_s = 0.002;
  const auto wanted = static_cast<double>(lead_for(rig, processor_.setup()));
  return std::abs(wanted - static_cast<double>(delayed_.latency())) <=
         tolerance_s * converter_.engine_hz();
}

void Player::process(const HostBlock& block, bool resumes) noexcept ANIMAC_NONBLOCKING {
  if (resumes) {
    was_playing_ = false;
    delayed_.schedule({0, NotesOff{}});
    keyboard_.let_go(Keyboard::every_port);
  }
  automation_.add(values_, block.samples, delayed_.now(),
                  converter_.engine_hz() / converter_.host_hz());
  watch_keys(block.midi);
  count_idle_time(block);
  for (const auto& [offset, message] : block.midi) {
    const std::size_t sample = converter_.engine_samples(std::min(offset, block.samples));
    delayed_.schedule({static_cast<std::int64_t>(sample), message});
  }
  for (std::size_t first = 0; first < block.samples;) {
    const std::size_t count = std::min(block.samples - first, converter_.max_host_samples());
    const std::size_t samples = converter_.engine_samples(count);
    for (std::size_t channel = 0; channel < plugin_inputs; ++channel) {
      const float* in = block.in[channel];
      for (std::size_t i = 0; i < samples; ++i)
        in_[channel][i] = in != nullptr ? in[first + converter_.host_sample(i)] : 0;
    }
    draw(block, first, samples);
    show(samples);
    for (std::size_t channel = 0; channel < plugin_outputs; ++channel) {
      if (float* out = block.out[channel])
        converter_.to_host(out_[channel].data(), {out + first, count}, last_out_[channel]);
    }
    converter_.advance(count);
    first += count;
  }
}

// At a leap, some hosts end the old pass's notes on the new one's first sample.
void Player::watch_keys(std::span<const HostMidi> events) noexcept {
  for (const auto& [offset, message] : events) {
    const bool strikes = message.kind() == midi::note_on && message.data2 > 0;
    if (offset == 0 && !strikes) keyboard_.receive(message);
  }
  holds_key_.store(!keyboard_.keys().empty(), std::memory_order_relaxed);
  for (const HostMidi& each : events) keyboard_.receive(each.message);
}

void Player::count_idle_time(const HostBlock& block) noexcept {
  constexpr double longest_rest_s = 2;
  const bool is_played =
      holds_key() || !keyboard_.keys().empty() || (block.transport && block.transport->playing);
  const double block_s = static_cast<double>(block.samples) / converter_.host_hz();
  until_idle_s_ = is_played ? longest_rest_s : std::max(until_idle_s_ - block_s, 0.0);
}

// A count-in, whose time is negative, is like being stopped. So is a leap, which makes each pass
// what a bounce from there would be, unless someone is holding a key over it.
void Player::follow(std::optional<HostTransport>& transport) noexcept {
  const double time_s = transport && transport->playing ? transport->time_s.value_or(-1) : -1;
  const bool plays = time_s > -0.5 / converter_.engine_hz();
  if (plays && (!was_playing_ || std::abs(time_s - expected_s_) > least_leap_s)) {
    delayed_.locate(std::max(time_s, 0.0), !was_playing_ || !holds_key());
  } else if (transport && !transport->playing) {
    // The beat goes on, or a figure that keeps to it would freeze.
    transport = HostTransport{true, transport->bpm, next_beats_, std::nullopt};
  } else if (transport && std::abs(transport->beats - next_beats_) < tick_beats) {
    transport->beats = next_beats_;
  }
  was_playing_ = plays;
  expected_s_ = time_s;
}

// Stops where a count-in ends.
void Player::draw(const HostBlock& block, std::size_t first, std::size_t count) noexcept {
  const double rate_hz = converter_.engine_hz();
  const double first_s =
      static_cast<double>(first + converter_.host_sample(0)) / converter_.host_hz();
  for (std::size_t done = 0; done < count;) {
    std::optional<HostTransport> transport =
        transport_after(block.transport, first_s + static_cast<double>(done) / rate_hz);
    follow(transport);
    std::size_t step = count - done;
    if (const double left = std::round(-expected_s_ * rate_hz);
        left > 0 && left < static_cast<double>(step))
      step = static_cast<std::size_t>(left);

    std::array<const float*, plugin_inputs> in{};
    std::array<float*, plugin_outputs> out{};
    std::ranges::transform(in_, in.begin(), [&](const Run& run) { return &run[done]; });
    std::ranges::transform(out_, out.begin(), [&](Run& run) { return &run[done]; });
    delayed_.process_planar({in, out, step, {}, transport ? &*transport : nullptr});
    const double step_s = static_cast<double>(step) / rate_hz;
    expected_s_ += step_s;
    if (const auto next = transport_after(transport, step_s); next && std::isfinite(next->beats))
      next_beats_ = next->beats;
    done += step;
  }
}

// With no window open, the queue stays full.
void Player::show(std::size_t count) noexcept {
  if (tap_.room() < count * plugin_outputs) return;
  std::array<float, RateConverter::max_samples * plugin_outputs> interleaved{};
  for (std::size_t i = 0; i < count * plugin_outputs; ++i)
    interleaved[i] = out_[i % plugin_outputs][i / plugin_outputs];
  tap_.push(std::span<const float>(interleaved).first(count * plugin_outputs));
}

}  // namespace animac
