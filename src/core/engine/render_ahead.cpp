#include "core/engine/render_ahead.hpp"

#include <utility>

#include "core/engine/input_resampler.hpp"

namespace animac {
namespace {

// Rates are in samples for each that goes out.
constexpr double buffer_decay = 1.0 / 64;
constexpr double lead_loss = 0.01;  // slowly, so that notes keep their spacing

// The model may be wrong about a rig or a machine. If a frame would then take more than this share
// of its callbacks, the lead goes by what it has really cost.
constexpr double most_share = 0.3;
constexpr double cost_memory_s = 20;

// An InputResampler can spare this at once, and wins it back at over this rate.
constexpr double spare_input_s = 0.4 * InputResampler::default_reserve_s;
constexpr double input_recovery = 0.001;

}  // namespace

RenderAhead::RenderAhead(Processor& processor, Pacer::Clock clock)
    : processor_(processor), pacer_(processor, std::move(clock), [this](std::span<float> out) {
        processor_.process(out);
        return out.size() / static_cast<std::size_t>(channels());
      }) {
  reset();
}

// No input is flowing yet, so the first lead can be of any length.
void RenderAhead::reset() {
  pacer_.reset();
  now_ = std::numeric_limits<std::int64_t>::max();
  buffer_ = lead_ = 0;
  may_gain_ = Pacer::max_samples;
}

// The buffer's size is not known yet. If the lead turns out shorter, the processor waits. It stays
// within its first frame, since the next may depend on inputs and cues that have yet to come.
void RenderAhead::prime() noexcept {
  constexpr std::size_t short_buffer = 32;
  processor_.begin_frame();
  now_ = now();
  const std::size_t lead = lead_for(processor_.workload(), processor_.setup(), short_buffer);
  const auto left = static_cast<std::size_t>(processor_.samples_left());
  if (left > 0 && set_lead_s_ != 0) pacer_.prime(std::min(lead, left - 1));
}

void RenderAhead::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const auto width = static_cast<std::size_t>(channels());
  while (out.size() >= width) {
    const std::size_t samples = std::min(out.size() / width, Pacer::max_samples);
    adjust_lead(static_cast<double>(samples));
    now_ = now() + static_cast<std::int64_t>(samples);
    pacer_.fill(out.first(samples * width), static_cast<std::size_t>(lead_));
    out = out.subspan(samples * width);
  }
}

double RenderAhead::needed_lead(const Workload& work, double samples) noexcept {
  const OutputSetup& setup = processor_.setup();
  measured_s_ = std::exchange(model_s_, work.playing_s) != work.playing_s
                    ? 0
                    : std::max(pacer_.typical_cost_s(),
                               measured_s_ * (1 - samples / setup.rate_hz / cost_memory_s));
  buffer_ = std::max(samples, buffer_ - buffer_decay * samples);
  const auto buffer = static_cast<std::size_t>(buffer_);
  const Workload heaviest{.playing_s = 1, .refresh_hz = work.refresh_hz};
  const double measured = std::floor(measured_s_ / most_share * setup.rate_hz / buffer_) * buffer_;
  return std::max(static_cast<double>(lead_for(work, setup, buffer)),
                  std::min(measured, static_cast<double>(lead_for(heaviest, setup, buffer))));
}

void RenderAhead::adjust_lead(double samples) noexcept {
  const OutputSetup& setup = processor_.setup();
  const Workload work = processor_.workload();
  const double set_s = set_lead_s_;
  const double wanted = set_s >= 0 ? std::round(std::min(set_s, max_lead_s) * setup.rate_hz)
                                   : needed_lead(work, samples);
  const bool wants_more = lead_s_.exchange(wanted / setup.rate_hz) < wanted / setup.rate_hz;

  const double before = lead_;
  lead_ = processor_.is_dark() ? 0 : std::max(wanted, before - lead_loss * samples);
  if (work.reads_live_input && lead_ > before) {
    lead_ = std::min(lead_, before + may_gain_);
    may_gain_ -= lead_ - before;
  }
  // A dearer program waits for a frame that has all of its lead. Only once, since the lead may
  // never settle.
  const bool is_new = std::exchange(coming_s_, work.coming_s) != work.coming_s;
  if (is_new && wants_more && work.coming_s > work.playing_s)
    processor_.hold_offers_until(horizon());
  may_gain_ = std::min(may_gain_ + input_recovery * samples, spare_input_s * setup.rate_hz);
}

}  // namespace animac
