#include "core/engine/delayed_processor.hpp"

#include <utility>

namespace animac {
namespace {

constexpr std::size_t longest_part = 1024;
constexpr std::size_t input_ring_samples = Pacer::max_samples + longest_part;

// What goes out before the processor's first sample. Silence would park the beam, and might light
// it. So it is dark, and goes once round a circle from the middle of the screen, which has no step.
std::vector<float> lead_in(const OutputSetup& setup, std::size_t samples) {
  constexpr float radius = 0.15F;
  std::vector<float> x(samples), y(samples), dark(samples);
  for (std::size_t i = 0; i < samples; ++i) {
    const float angle = two_pi * static_cast<float>(i) / static_cast<float>(samples);
    x[i] = radius * std::sin(angle);
    y[i] = radius * (1 - std::cos(angle));
  }
  std::vector<float> out(samples * setup.routing.outputs.size());
  Output(setup).process({x.data(), y.data(), dark.data(), dark.data(), dark.data(), samples}, out);
  return out;
}

}  // namespace

DelayedProcessor::DelayedProcessor(Processor& processor, std::size_t lead, Pacer::Clock clock,
                                   std::function<void(std::int64_t)> before_frame)
    : processor_(processor),
      lead_(std::min(lead, Pacer::max_samples)),
      width_(static_cast<std::size_t>(processor.channels())),
      before_frame_(std::move(before_frame)),
      now_(processor.now()),
      parts_(lead_ + 1),
      inputs_(static_cast<std::size_t>(std::min(processor.ports().host_inputs, max_inputs)),
              std::vector<float>(input_ring_samples)),
      interleaved_(longest_part * width_),
      pacer_(processor, std::move(clock), [this](std::span<float> out) { return step(out); }) {
  pacer_.reset(lead_in(processor.setup(), lead_));
}

bool DelayedProcessor::schedule(Event event) noexcept ANIMAC_NONBLOCKING {
  event.sample += now() - processor_.now();
  return processor_.schedule(event);
}

void DelayedProcessor::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const ProcessContext context{.samples = out.size() / width_};
  for (std::size_t done = 0; done < context.samples;) {
    const std::size_t samples = bring(context, done);
    pacer_.fill(out.subspan(done * width_, samples * width_), lead_);
    done += samples;
  }
}

void DelayedProcessor::process_planar(const ProcessContext& context) noexcept ANIMAC_NONBLOCKING {
  for (const Event& event : context.events) schedule(context.within(event));
  for (std::size_t done = 0; done < context.samples;) {
    const std::size_t samples = bring(context, done);
    const std::span<float> out = std::span(interleaved_).first(samples * width_);
    pacer_.fill(out, lead_);
    context.write(done, out, width_);
    done += samples;
  }
}

// Queues a part of the block, from this sample on, and gives its length.
std::size_t DelayedProcessor::bring(const ProcessContext& context, std::size_t first) noexcept {
  const std::size_t at = static_cast<std::size_t>(now()) % input_ring_samples;
  const std::size_t samples =
      std::min({context.samples - first, longest_part, input_ring_samples - at});
  for (std::size_t channel = 0; channel < inputs_.size(); ++channel) {
    const float* in = channel < context.in.size() ? context.in[channel] : nullptr;
    for (std::size_t i = 0; i < samples; ++i)
      inputs_[channel][at + i] = in != nullptr ? in[first + i] : 0;
  }
  Part part{.first = first, .end = first + samples, .leap = std::exchange(leap_, std::nullopt)};
  if (context.transport != nullptr) part.transport = *context.transport;
  parts_.push(part);
  now_.store(now() + static_cast<std::int64_t>(samples), std::memory_order_relaxed);
  return samples;
}

std::size_t DelayedProcessor::step(std::span<float> out) noexcept {
  if (part_.first == part_.end) {
    parts_.pop({&part_, 1});
    if (part_.leap) processor_.locate(part_.leap->time_s, part_.leap->ends_tails);
  }
  if (processor_.samples_left() == 0 && before_frame_) before_frame_(processor_.now());
  if (part_.transport) processor_.follow_in_block(*part_.transport, part_.first);

  std::array<const float*, max_inputs> in{};
  const std::size_t at = static_cast<std::size_t>(processor_.now()) % input_ring_samples;
  for (std::size_t channel = 0; channel < inputs_.size(); ++channel)
    in[channel] = &inputs_[channel][at];
  const ProcessContext context{.in = in, .samples = part_.end - part_.first};
  const std::size_t samples = processor_.process_part(context, 0, out);
  part_.first += samples;
  return samples;
}

}  // namespace animac
