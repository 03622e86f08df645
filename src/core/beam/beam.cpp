#include "core/beam/beam.hpp"

#include "core/beam/depth/common.hpp"
#include "core/beam/depth/stereo.hpp"
#include "core/beam/depth/sweep.hpp"
#include "core/beam/effects/chain.hpp"
#include "core/beam/picture_mixer.hpp"
#include "core/beam/planner.hpp"
#include "core/beam/shade/shade_pass.hpp"
#include "core/beam/spacing.hpp"
#include "core/beam/speed/fader.hpp"
#include "core/beam/speed/speed_shader.hpp"
#include "core/beam/trace.hpp"

namespace animac {
namespace {

constexpr double sync_pulse_s = 250e-6;

// Any slower, and the drive would be a steady current through a coil.
constexpr float least_drive_hz = 1;

std::size_t most_traced(double rate_hz, bool can_blank) noexcept {
  return can_blank ? longest_frame(rate_hz) : SpeedShader::most_oversampled(longest_frame(rate_hz));
}

}  // namespace

std::size_t longest_frame(double rate_hz) noexcept {
  const float slowest_hz = spec::rig_rows[param_id("clock.refresh")].limits.min;
  return static_cast<std::size_t>(rate_hz / slowest_hz) + 2;
}

Beam::Beam(const Rig& rig, double rate_hz, bool can_blank, bool has_colour, DepthChannels depth)
    : rate_hz_(rate_hz),
      can_blank_(can_blank),
      is_painted_(
          std::ranges::any_of(rig.artwork(), [](const Artwork& a) { return a.paint != nullptr; })),
      samples_(longest_frame(rate_hz)),
      planner_(std::make_unique<Planner>(rig, longest_frame(rate_hz), can_blank)),
      tracer_(std::make_unique<Tracer>(most_traced(rate_hz, can_blank))),
      shade_pass_(std::make_unique<ShadePass>(rig, most_traced(rate_hz, can_blank), has_colour)),
      sweep_(std::make_unique<Sweep>(longest_frame(rate_hz), can_blank)) {
  std::fill_n(samples_.sync.begin(), std::lround(sync_pulse_s * rate_hz), 1.0F);
  if (depth.eyes) samples_.x_left = samples_.x_right = samples_.x;
  if (depth.drive) samples_.drive = samples_.x;
  effects_ = std::make_unique<effects::Chain>(
      rig, samples_, can_blank, [this](const auto&... all) { return trace_figure(all..., false); });
  if (can_blank) return;
  dimmer_ = std::make_unique<Dimmer>(rig);
  speed_shader_ =
      std::make_unique<SpeedShader>(longest_frame(rate_hz), *dimmer_, planner_->scene());
  fader_ = std::make_unique<Fader>(longest_frame(rate_hz), rate_hz);
}

Beam::~Beam() = default;

bool Beam::has_meshes() const noexcept { return planner_->has_meshes(); }

void Beam::draw(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept
    ANIMAC_NONBLOCKING {
  const auto display = as_choice<DepthDisplay>(values[param_id("depth.display")]);
  samples_.driving = (display == DepthDisplay::slit || display == DepthDisplay::sweep) &&
                     values[param_id("depth.rate")] >= least_drive_hz;
  if (!samples_.drive.empty())
    write_drive({values, live.drive_turns, rate_hz_}, timing, samples_, live.yield);
  start_frame(timing.length);
  if (!draw_figure(values, timing, live)) draw_idle(timing);
}

void Beam::draw_unfaded(const Values& values, const FrameTiming& timing,
                        const LiveInputs& live) noexcept ANIMAC_NONBLOCKING {
  start_frame(timing.length);
  if (!draw_figure(values, timing, live, false)) draw_idle(timing);
  light_share_ = 1;
}

bool Beam::draw_briefly(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                        float share) noexcept ANIMAC_NONBLOCKING {
  constexpr float least_rest = 16;  // samples, to get round the ring and back
  constexpr std::size_t least_kept = 16;
  start_frame(timing.length);
  FrameTiming figure = timing;
  figure.length = std::min(share * timing.length, timing.length - least_rest);
  figure.samples = timing.sample_from(figure.length);
  if (figure.samples < least_kept || !draw_figure(values, figure, live)) return false;
  rest_after_figure(track_, timing, figure.samples, samples_, live.yield);
  light_share_ *= figure.length / timing.length;
  if (fader_) fader_->forget();
  return true;
}

std::span<const glm::vec2> Beam::unfaded() const noexcept {
  return fader_ ? fader_->given() : std::span<const glm::vec2>();
}

void Beam::start_frame(float length) noexcept {
  frame_length_ = length;
  planner_->start_frame(length);
  tracer_->set_soft_z(can_blank_);
  if (fader_) fader_->forget();
}

// Returns false if there is nothing to draw.
bool Beam::draw_figure(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                       bool fades) noexcept {
  samples_.paired = false;
  samples_.resting_pace = 0;
  const auto draw_in_part = [&](const FrameTiming& part) {
    return part.samples >= min_figure_samples && draw_flat(values, part, live);
  };
  const DisplayMotion swing(values, live.drive_turns, rate_hz_);
  switch (as_choice<DepthDisplay>(values[param_id("depth.display")])) {
    case DepthDisplay::flat:
      if (!draw_flat(values, timing, live)) return false;
      if (fades) fade(timing, live.yield);
      if (!samples_.x_left.empty()) split_eyes(values, timing.samples, samples_, live.yield);
      return true;
    case DepthDisplay::side_by_side:
    case DepthDisplay::red_cyan:
      if (!draw_in_part(half_frame(timing))) return false;
      draw_twice(values, timing, samples_, live.yield);
      if (fades) fade(timing, live.yield);
      return true;
    case DepthDisplay::slit:
      if (!draw_flat(values, timing, live)) return false;
      if (fades) fade(timing, live.yield);
      aim_through_slit(swing, values[param_id("depth.gap")], timing, samples_, live.yield);
      if (fader_) fader_->forget();  // what it was given had yet to be aimed
      return true;
    case DepthDisplay::sweep:
      if (!draw_in_part(Sweep::figure_timing(swing, timing)) ||
          !sweep_->arrange(values, swing, timing, samples_, light_share_, live.yield))
        return false;
      trace_track(track_, timing, rate_hz_, samples_);  // for when there is time to spare
      sweep_->replay(swing, timing, samples_, live.yield);
      return true;
  }
  return false;
}

// The picture once, as one eye sees it. Returns false if there is none.
bool Beam::draw_flat(const Values& values, const FrameTiming& timing,
                     const LiveInputs& live) noexcept {
  if (live.mix == nullptr) return draw_picture(values, timing, live);
  light_share_ = live.mix->mixer->draw(*live.mix, {this, &values, &live}, timing, frame_length_);
  return light_share_ > 0;
}

float Beam::draw_unmixed(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                         float frame_length) noexcept {
  start_frame(frame_length);
  tracer_->set_soft_z(true);  // a morph reads it, wired or not
  return draw_picture(values, timing, live) ? light_share_ : 0;
}

// The figure with its effects.
bool Beam::draw_picture(const Values& values, const FrameTiming& timing,
                        const LiveInputs& live) noexcept {
  light_share_ = 0;
  planner_->start_picture(timing.length);
  if (!effects_->is_on(values)) return trace_figure(values, timing, live, true);
  if (!effects_->draw(values, timing, live)) return false;
  // A formula has drawn a curve with no figure.
  if (light_share_ == 0) light_share_ = can_blank_ ? 1 : values[param_id("beam.brightness")];
  return true;
}

// The figure with no effects. Returns false, and writes nothing, if there is none.
bool Beam::trace_figure(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                        bool crops) noexcept {
  const Values& planned = dimmer_ ? dimmer_->undim(values) : values;
  DrawStyle style(planned, timing, can_blank_, is_painted_);
  style.yield = live.yield;
  const FrameTiming oversampled = SpeedShader::oversampled(timing);
  if (dimmer_ && timing.samples >= Retimer::least_samples) {
    style.oversampling = oversampled.length / timing.length;
    style.has_tones = style.has_tones || dimmer_->is_dimming();
  }
  const Drawing* drawing = planner_->plan(planned, style, timing.length, live);
  if (drawing == nullptr) return false;

  samples_.tinted = false;
  const ViewScene& scene = planner_->scene();
  ShadePass* const shade_pass = drawing->is_shaded ? shade_pass_.get() : nullptr;
  if (shade_pass != nullptr)
    shade_pass->prepare(planned, scene, style, live, {drawing->oversampling, timing.samples});
  float share = can_blank_ ? 1 : style.brightness;
  if (drawing->shades_by_speed()) {
    tracer_->trace(*drawing, scene.lens(), oversampled, speed_shader_->traced(), shade_pass, crops,
                   live.yield);
    share *= speed_shader_->retime(*drawing, timing, crops ? 1 : INFINITY, samples_, live.yield);
  } else {
    tracer_->trace(*drawing, scene.lens(), timing, samples_, shade_pass, crops, live.yield);
  }
  light_share_ = std::max(light_share_, share);  // an effect may ask for several drawings
  return share > 0;
}

// This comes after all that moves the picture, which would move the resting track too.
void Beam::fade(const FrameTiming& timing, Yield yield) noexcept {
  if (fader_) fader_->fade(light_share_, track_, timing, samples_, yield);
}

void Beam::draw_idle(const FrameTiming& timing) noexcept ANIMAC_NONBLOCKING {
  samples_.tinted = samples_.paired = false;
  samples_.resting_pace = trace_track(track_, timing, rate_hz_, samples_);
}

std::size_t max_skinned_bones(double rate_hz, double refresh_hz) noexcept {
  constexpr double eight_lines = 38;  // samples: the least that looks like skin
  return static_cast<std::size_t>(rate_hz / refresh_hz / (overhead_samples + eight_lines));
}

}  // namespace animac
