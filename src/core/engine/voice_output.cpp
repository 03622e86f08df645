#include "core/engine/voice_output.hpp"

#include <utility>

#include "core/beam/depth/display_motion.hpp"

namespace animac {
namespace {

std::unique_ptr<Synth> synth_for(const OutputSetup& setup) {
  return std::make_unique<Synth>(setup.rate_hz, setup.routing.can_blank(),
                                 setup.routing.has_colour() || setup.routing.has_stereo());
}

bool is_blacked_out(const FigureSource& source) noexcept {
  const Values& values = *source.values;
  return values[param_id("beam.blackout")] != 0 || values[param_id("beam.brightness")] == 0;
}

}  // namespace

bool VoiceOutput::suits_display(const Values& values) noexcept {
  const auto display = as_choice<DepthDisplay>(values[param_id("depth.display")]);
  return display != DepthDisplay::slit && display != DepthDisplay::sweep;
}

VoiceOutput::VoiceOutput(const OutputSetup& setup)
    : rate_hz_(setup.rate_hz),
      synth_(synth_for(setup)),
      guard_(setup, synth_->stride()),
      ahead_(longest_frame(rate_hz_) / synth_->stride() + 1),
      frame_(longest_frame(rate_hz_)) {
  frame_.tinted = setup.routing.has_colour();
  frame_.paired = setup.routing.has_stereo();
  if (frame_.paired) frame_.x_left = frame_.x_right = frame_.x;
  if (setup.routing.carries(Signal::slit)) frame_.drive = frame_.x;
}

void VoiceOutput::allow_two_pieces(const OutputSetup& setup) {
  leaving_synth_ = synth_for(setup);
  leaving_samples_ = VoiceSamples(std::max(ahead_.size.size(), max_samples));
}

void VoiceOutput::reset() noexcept {
  had_two_ = false;
  synth_->reset();
  guard_.reset();
}

// A synth stays with its piece, whichever way the transition ends.
void VoiceOutput::start_frame(const FigureSource& source, const FrameTiming& timing) noexcept {
  if (std::exchange(had_two_, false) && leaving_level_ > 0.5F) std::swap(synth_, leaving_synth_);
  begin(source, timing, is_blacked_out(source));
}

void VoiceOutput::start_frame(const FigureSource& arriving, const FigureSource& leaving,
                              const FrameTiming& timing) noexcept {
  if (!std::exchange(had_two_, true)) {
    std::swap(synth_, leaving_synth_);
    synth_->reset(0);
  }
  leaving_level_ = leaving.level;
  leaving_synth_->start_frame(leaving, timing);
  begin(arriving, timing, is_blacked_out(arriving) && is_blacked_out(leaving));
}

void VoiceOutput::begin(const FigureSource& source, const FrameTiming& timing,
                        bool is_dark) noexcept {
  const Values& values = *source.values;
  yield_ = source.live.yield;
  source.beam->draw_idle(timing);
  yield_();
  const Samples& track = source.beam->samples();
  for (const auto signal : {&Samples::x, &Samples::y, &Samples::z, &Samples::sync})
    std::copy_n((track.*signal).begin(), timing.samples, (frame_.*signal).begin());
  // The path may break where this changes: to or from a voice, or to a track of another pace.
  if (guard_.is_on_track() || frame_.resting_pace == 0) frame_.resting_pace = -track.resting_pace;
  if (!frame_.drive.empty())
    write_drive({values, source.live.drive_turns, rate_hz_}, timing, frame_, yield_);
  yield_();

  frame_samples_ = timing.samples;
  guard_.start_frame(timing, is_dark, yield_);
  synth_->start_frame(source, timing);
  is_planned_ = false;
}

std::span<const StereoSample> VoiceOutput::process(const VoiceBank& voices,
                                                   const VoiceBank* leaving, std::size_t first,
                                                   std::size_t count) noexcept {
  if (count == 0) return {};
  if (!is_planned_) {
    const std::size_t stride = synth_->stride();
    const std::size_t left = (frame_samples_ - first + stride - 1) / stride;
    synth_->follow(voices, first);
    synth_->look_ahead(voices, first, left, ahead_);
    if (leaving != nullptr) {
      leaving_synth_->follow(*leaving, first);
      leaving_synth_->look_ahead(*leaving, first, left, leaving_samples_);
      add_chord(leaving_samples_, left, ahead_, yield_);
    }
    yield_();
    guard_.plan(frame_, first, ahead_);
    is_planned_ = true;
  }
  synth_->process(voices, first, count, block_);
  if (leaving != nullptr) {
    leaving_synth_->process(*leaving, first, count, leaving_samples_);
    add_chord(leaving_samples_, count, block_, yield_);
  }
  guard_.process(block_, first, count, frame_);
  for (std::size_t i = 0; frame_.tinted && i < count; ++i) {
    frame_.red[first + i] = block_.tint[i].x;
    frame_.green[first + i] = block_.tint[i].y;
    frame_.blue[first + i] = block_.tint[i].z;
  }
  return std::span(block_.sound).first(count);
}

}  // namespace animac
