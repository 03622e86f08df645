#include "core/beam/picture_mixer.hpp"

#include "core/beam/cycle_blend.hpp"
#include "core/beam/depth/common.hpp"
#include "core/beam/morpher.hpp"

namespace animac {
namespace {

using effects::Splicer;

constexpr float least_drawn_share = 0.1F;
constexpr float least_shown_samples = 0.01F;

// In a morph, one piece gives way to the other over this much of the way, about its middle.
constexpr float dissolving_share = 0.6F;

// Over its first samples a piece grows out of the other's path, so that its jumps start from
// nothing.
constexpr float growing_samples = 16;

// With no Z, a dim picture takes less of the frame.
float time_wanted(const PictureSource& source, bool can_blank) noexcept {
  if (source.beam == nullptr || (*source.values)[param_id("beam.blackout")] != 0) return 0;
  return can_blank ? 1 : (*source.values)[param_id("beam.brightness")];
}

// Rounding must not send a picture at full light through the Fader.
float rounded_up(float light) noexcept { return light > 0.9999F ? 1 : light; }

}  // namespace

// A set number of turns is shared out. Automatic lines are planned for the length that there is.
FrameTiming timing_of_part(const FrameTiming& timing, const Values& values,
                           float samples) noexcept {
  const auto drawn =
      static_cast<std::size_t>(std::lround(std::max(samples, least_drawn_share * timing.length)));
  FrameTiming part =
      shortened(timing, std::min(std::max(drawn, min_figure_samples), whole_samples(timing)));
  if (values[param_id("clock.turns")] == 0) part.slow = timing.slow;
  return part;
}

PictureMixer::PictureMixer(std::size_t max_samples, bool can_blank)
    : can_blank_(can_blank), splicer_(2 * max_samples, can_blank) {}

PictureMixer::Parts PictureMixer::parts_for(TransitionKind kind, float share,
                                            const PictureSource& leaving,
                                            const PictureSource& arriving) const noexcept {
  if (kind == TransitionKind::morph) share = smoothstep((share - 0.5F) / dissolving_share + 0.5F);
  Parts parts{{{leaving, 1 - share, 1 - share}, {arriving, share, share}}};
  if (kind == TransitionKind::draw) {
    // Each keeps its own pace and its own place in the frame, and so its brightness.
    parts[0].from = parts[1].to = share;
    std::swap(parts[0], parts[1]);
  } else if (kind != TransitionKind::zoom) {
    // Z can dim what has more time than its light needs, so a faint piece keeps more detail.
    for (Part& part : parts) part.time = can_blank_ ? std::pow(part.light, 0.75F) : part.light;
  } else {
    for (Part& part : parts) part.time = part.size = part.light * std::sqrt(part.light);
    const float sizes = parts[0].size + parts[1].size;
    for (Part& part : parts) part.light = can_blank_ ? part.size * part.light : part.size / sizes;
  }
  for (Part& part : parts) part.time *= time_wanted(part.source, can_blank_);
  return parts;
}

// Parts that are drawn on are cut from whole drawings. The others are drawn to fit their time.
float PictureMixer::splice(const Parts& parts, TransitionKind kind, float share,
                           const FrameTiming& timing, float frame_length, Yield yield,
                           Samples& out) noexcept {
  const float all_time = parts[0].time + parts[1].time;
  if (!(all_time > 0)) return 0;
  const bool is_cut = kind == TransitionKind::draw;
  const bool bends = kind == TransitionKind::morph && parts[0].source.beam != nullptr;
  const float least = std::max(least_drawn_share * timing.length, float{min_figure_samples});
  const float both =
      saturate(std::min(parts[0].time, parts[1].time) / all_time * timing.length / growing_samples);
  const float drawing = std::max(timing.length - both * (can_blank_ ? 14.0F : 5.0F),
                                 0.6F * timing.length);  // the rest is for the two jumps
  const float overlap = can_blank_ && !is_cut ? both * Splicer::fade_samples / 2 : 0;

  std::array<DrawnPath, 2> paths{};
  std::array<float, 2> own_lights{};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const float samples = parts[i].time / all_time * drawing;
    if (samples < least_shown_samples && !bends) continue;
    const auto& [beam, values, live] = parts[i].source;
    const FrameTiming own = timing_of_part(timing, *values, is_cut ? timing.length : samples);
    own_lights[i] = beam->draw_unmixed(*values, own, *live, frame_length);
    if (own_lights[i] > 0) paths[i] = {&beam->samples(), own.samples};
  }
  if (bends) bend_together(paths[0], paths[1], share, yield);

  splicer_.clear(yield);
  std::array<Splicer::Piece, 2> pieces{};
  float light = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const float samples = part.time / all_time * drawing;
    if (samples < least_shown_samples || paths[i].count == 0) continue;
    const Splicer::Loop loop = splicer_.store(*paths[i].samples, paths[i].count);
    const float to = is_cut ? part.to : saturate(samples / least);
    pieces[i] = {.loop = loop,
                 .from = part.from * loop.length - overlap,
                 .to = to * (loop.length + 2 * overlap) - overlap,
                 .duration = can_blank_ ? part.time : part.light * own_lights[i],
                 .placement = effects::Placement::about({0, 0}, glm::mat2(part.size), part.size),
                 .presence = smoothstep(samples / growing_samples)};
    light += pieces[i].duration;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!(pieces[i].duration > 0)) continue;
    if (can_blank_) pieces[i].level = std::min(parts[i].light * light / pieces[i].duration, 1.0F);
    splicer_.add(pieces[i]);
  }
  if (!splicer_.play(timing, 1, out)) return 0;
  return can_blank_ ? 1 : rounded_up(light);
}

float PictureMixer::draw(const PictureMix& mix, const PictureSource& arriving,
                         const FrameTiming& timing, float frame_length) noexcept {
  constexpr std::size_t least_samples = 4;
  if (whole_samples(timing) < least_samples) return 0;
  const float share = smoothstep(mix.progress);
  const PictureSource& leaving = mix.leaving;
  Samples& out = arriving.beam->samples();
  if (mix.whole_length > 0) frame_length = mix.whole_length;

  // A note's cycle is too short to share.
  if (leaving.beam != nullptr && mix.is_note && mix.kind != TransitionKind::draw) {
    const auto light_of = [&](const PictureSource& source) {
      return source.beam->draw_unmixed(*source.values, timing, *source.live, frame_length);
    };
    const float from = light_of(leaving);
    const float to = light_of(arriving);
    if (from > 0 && to > 0) {
      const float dip = mix.kind == TransitionKind::zoom ? 3 * share * (1 - share) : 0;
      blend_cycles(leaving.beam->samples(), share, 1 - dip, timing.samples, arriving.live->yield,
                   out);
      return rounded_up(animac::mix(from, to, share));
    }
  }
  return splice(parts_for(mix.kind, share, leaving, arriving), mix.kind, share, timing,
                frame_length, arriving.live->yield, out);
}

}  // namespace animac
