#include "core/beam/shade/shader.hpp"

#include "core/rig/colour.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/shade/shader.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/skin/surface-inl.hpp"

// Three short loops over a chain: where each sample is, how it is lit, and what colour it is.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using hn::Add, hn::Div, hn::Max, hn::Min, hn::Mul, hn::MulAdd, hn::NegMulAdd, hn::Sub;

HWY_INLINE Floats share(Floats x) { return clamp(x, all(0), all(1)); }
HWY_INLINE Floats squared(Floats x) { return Mul(x, x); }
// Scales by `factor`, with weight `amount`.
HWY_INLINE Floats dimmed(Floats gain, Floats factor, float amount) {
  return Mul(gain, polynomial(factor, 1 - amount, amount));
}

HWY_NOINLINE void place_samples(const ShaderRun& run) {
  const Solid& solid = *run.solid;
  for (std::size_t i = 0; i < run.size; i += hn::Lanes(Tag())) {
    Floats x, y, z;
    if (solid.shaped || solid.surface->relief > 0) {
      shaped_point(solid, load(run.along + i), load(run.radius + i), load(run.angle + i), x, y, z);
    } else {
      skin_point(solid, load(run.along + i), load(run.radius + i), load(run.angle + i), x, y, z);
    }
    store(x, run.x + i);
    store(y, run.y + i);
    store(z, run.depth + i);
    store(all(1), run.gain + i);
  }
}

// The skin's thickness, and its derivatives per radian round the bone and per bone length.
HWY_INLINE void thickness_gradient(const Surface& surface, Floats s, Floats own_angle,
                                   Floats& level, Floats& round, Floats& along) {
  level = all(1);
  round = along = all(0);
  if (!surface.is_rough()) return;
  const bool is_mapped = surface.relief > 0;
  const float turn = is_mapped ? pi / static_cast<float>(surface.thickness.width) : 0.1F;
  float step = is_mapped ? 0.5F / static_cast<float>(surface.thickness.height) : 1;
  if (surface.is_creased()) step = std::min(step, surface.fold_length / 6);
  // Three corners of a triangle round the place.
  const Floats ahead = thickness(surface, Add(s, all(step)), own_angle);
  const Floats left = thickness(surface, Sub(s, all(step / 2)), Sub(own_angle, all(turn)));
  const Floats right = thickness(surface, Sub(s, all(step / 2)), Add(own_angle, all(turn)));
  level = Mul(Add(ahead, Add(left, right)), all(1.0F / 3));
  round = Mul(Sub(right, left), all(0.5F / turn));
  along = Mul(Sub(ahead, level), all(1 / step));
}

// The normal's length is the skin's area, for each unit of radius, radian and unit of outline.
// `steepness` is the tangent of the skin's slope against its profile.
HWY_INLINE void normal_at(const Solid& solid, Floats along, Floats radius, Floats angle, Floats& x,
                          Floats& y, Floats& z, Floats& steepness) {
  const Surface& surface = *solid.surface;
  const Floats s = Mul(along, all(surface.per_length));
  const Floats own_angle = Sub(angle, turn_at(surface, s));
  Floats level, round, rise, cos, sin;
  thickness_gradient(surface, s, own_angle, level, round, rise);
  resolve(all(1), own_angle, cos, sin);
  const Floats flare = Mul(look_up(surface.slopes, s), all(surface.r * surface.per_length));
  rise = Mul(Mul(radius, rise), all(surface.per_length));
  steepness = hn::Sqrt(MulAdd(rise, rise, squared(Div(round, Max(level, all(1e-3F))))));
  rise = MulAdd(flare, level, rise);

  Floats on_u = Mul(all(surface.deep), MulAdd(round, sin, Mul(level, cos)));
  Floats on_v = Mul(all(surface.wide), NegMulAdd(round, cos, Mul(level, sin)));
  const Floats across_u = Mul(all(surface.wide), cos);
  const Floats across_v = Mul(all(surface.deep), sin);
  const Floats screw = Mul(Mul(radius, level), all(surface.wring * surface.per_length));
  Floats on_d = hn::Neg(MulAdd(rise, MulAdd(on_u, across_u, Mul(on_v, across_v)),
                               Mul(screw, NegMulAdd(on_u, across_v, Mul(on_v, across_u)))));

  // On a cap the beam has left the profile, at one end.
  const Mask at_start = hn::Lt(s, all(0.5F));
  const Floats rim =
      hn::IfThenElse(at_start, all(solid.facets.front().length), all(solid.facets.back().length));
  const Floats from_end = Min(along, Sub(all(solid.length), along));
  const Mask on_cap =
      hn::And(hn::Lt(from_end, all(1e-3F)), hn::Lt(radius, MulAdd(rim, all(0.97F), all(-1e-3F))));
  const Floats outline =
      hn::IfThenZeroElse(on_cap, Div(all(1), hn::Sqrt(MulAdd(flare, flare, all(1)))));
  const Floats flat =
      hn::CopySign(Mul(squared(level), all(surface.wide * surface.deep)), Sub(s, all(0.5F)));
  on_u = Mul(on_u, outline);
  on_v = Mul(on_v, outline);
  on_d = hn::IfThenElse(on_cap, flat, Mul(on_d, outline));
  steepness = hn::IfThenZeroElse(on_cap, steepness);

  resolve_turn(solid, s, cos, sin);
  rotate(cos, sin, on_u, on_v);
  from_rib<false>(solid, s, on_u, on_d, on_v, x, y, z);
}

HWY_NOINLINE void light_skin(const ShaderRun& run, const Shading& shading, const Lens& lens) {
  const bool is_thin = run.stroke_kind == StrokeKind::thin_skin;
  for (std::size_t i = 0; i < run.size; i += hn::Lanes(Tag())) {
    const Floats radius = load(run.radius + i);
    Floats x, y, z, steepness;
    normal_at(*run.solid, load(run.along + i), radius, load(run.angle + i), x, y, z, steepness);
    // An edge of a thin bone stands for the skin between it and the front.
    if (is_thin) z = Add(z, hn::Sqrt(MulAdd(x, x, MulAdd(y, y, Mul(z, z)))));
    Floats seen = NegMulAdd(
        all(lens.convergence),
        MulAdd(x, load(run.x + i), MulAdd(y, load(run.y + i), Mul(z, load(run.depth + i)))), z);
    if (shading.sees_through) seen = hn::Abs(seen);
    const Floats per_size =
        Div(all(1), hn::Sqrt(MulAdd(x, x, MulAdd(y, y, MulAdd(z, z, all(1e-20F))))));
    const Floats facing = share(Mul(seen, per_size));

    // The light wraps a little way round, as it does on skin, and so leaves no hard edge to alias.
    const Floats lit =
        share(polynomial(Mul(dot(x, y, z, shading.toward_light), per_size), 0.15F, 0.85F));
    Floats gain = dimmed(all(1), Mul(lit, polynomial(lit, 0.3F, 0.7F)), shading.light);
    const Floats rounded = shading.rounding > 0 ? squared(facing) : squared(Sub(all(1), facing));
    gain = dimmed(gain, rounded, std::abs(shading.rounding));
    const Floats steep =
        share(Mul(Sub(steepness, all(shading.gentle)), all(1 / (shading.steep - shading.gentle))));
    gain = dimmed(gain, shading.slope > 0 ? steep : Sub(all(1), steep), std::abs(shading.slope));
    const Floats glint = squared(
        squared(squared(squared(squared(share(Mul(dot(x, y, z, shading.halfway), per_size)))))));
    gain = MulAdd(glint, all(shading.shine), Mul(gain, all(1 - 0.6F * shading.shine)));

    const Floats sweep = share(Mul(Mul(load(run.pace + i), hn::Abs(radius)), seen));
    const Floats even = mix(all(even_gain), sweep, is_thin ? all(0) : load(run.trust + i));
    store(share(dimmed(gain, even, run.evenness)), run.gain + i);
  }
}

HWY_NOINLINE void fog_samples(const ShaderRun& run, const Shading& shading) {
  for (std::size_t i = 0; i < run.size; i += hn::Lanes(Tag())) {
    const Floats near = share(polynomial(load(run.depth + i), 0.5F, 0.5F / shading.fog_depth));
    store(dimmed(load(run.gain + i), squared(near), shading.fog), run.gain + i);
  }
}

HWY_INLINE void colour_at(const Texture::Level& map, Floats x, Floats y, Floats& red, Floats& green,
                          Floats& blue) {
  constexpr int bits = Texture::light_bits;
  Floats right, up;
  const Ints texel = texel_at(map, x, y, right, up);
  red = green = blue = all(0);
  const auto add = [&](int offset, Floats weight) HWY_ATTR {
    const Ints packed = hn::GatherIndex(IntTag(), map.texels + offset, texel);
    red = MulAdd(field<0, bits>(packed), weight, red);
    green = MulAdd(field<bits, bits>(packed), weight, green);
    blue = MulAdd(field<2 * bits, bits>(packed), weight, blue);
  };
  const Floats above = Mul(up, all(1.0F / ((1 << bits) - 1)));
  const Floats below = Sub(all(1.0F / ((1 << bits) - 1)), above);
  add(0, NegMulAdd(below, right, below));
  add(1, Mul(below, right));
  add(map.pitch(), NegMulAdd(above, right, above));
  add(map.pitch() + 1, Mul(above, right));
}

// Each tone takes over from the one below as the grey passes its own.
HWY_INLINE void colourise(const Shading& shading, Floats& red, Floats& green, Floats& blue) {
  // The sRGB curve, to within 0.003, from roots.
  const Floats root = hn::Sqrt(dot(red, green, blue, luminance_weights));
  const Floats fourth = hn::Sqrt(root);
  const Floats grey =
      share(dot(root, fourth, hn::Sqrt(fourth), {0.585122F, 0.783140F, -0.368263F}));
  Floats to_red = all(0), to_green = all(0), to_blue = all(0);
  for (const Shading::Tone& tone : std::span(shading.tones).first(shading.tone_count)) {
    const float at_black = tone.grey > 0 ? 0.5F - tone.grey / shading.softness : 1;
    const Floats passed = share(polynomial(grey, at_black, 1 / shading.softness));
    to_red = mix(to_red, all(tone.colour.r), passed);
    to_green = mix(to_green, all(tone.colour.g), passed);
    to_blue = mix(to_blue, all(tone.colour.b), passed);
  }
  red = mix(red, to_red, all(shading.colouriser));
  green = mix(green, to_green, all(shading.colouriser));
  blue = mix(blue, to_blue, all(shading.colouriser));
}

// Returns how much of the sample lies within the raster's sides.
HWY_INLINE Floats raster_at(const Surface& surface, Floats along, Floats across, Floats& red,
                            Floats& green, Floats& blue) {
  const Surface::Framing& framing = surface.framing;
  Floats x = MulAdd(across, all(framing.by_across.x),
                    polynomial(along, framing.origin.x, framing.by_along.x));
  Floats y = MulAdd(across, all(framing.by_across.y),
                    polynomial(along, framing.origin.y, framing.by_along.y));
  const Floats within = Sub(all(framing.half_width), hn::Abs(Sub(x, all(framing.middle))));
  unwarp(surface.warps, x, y);
  const float margin = 0.501F / static_cast<float>(surface.paint.width);  // a raster does not wrap
  colour_at(surface.paint, clamp(x, all(margin), all(1 - margin)), y, red, green, blue);
  return share(polynomial(within, 0.5F, 0.5F / framing.edge));
}

HWY_NOINLINE void colour_samples(const ShaderRun& run, const Shading& shading) {
  const Surface& surface = *run.solid->surface;
  const bool is_painted = run.stroke_kind == StrokeKind::skin && surface.paint.texels != nullptr;
  const bool is_grey = !shading.keeps_colour && shading.pass == ColourPass::all;
  glm::vec3 filter = surface.colour;
  for (int i = 0; i < 3 && shading.pass != ColourPass::all; ++i) {
    if (i + 1 != static_cast<int>(shading.pass)) filter[i] = 0;
  }
  // A tube with one colour shows a blue bone as brightly as a white one.
  const glm::vec3 to_grey = luminance_weights * std::max({filter.r, filter.g, filter.b});

  for (std::size_t i = 0; i < run.size; i += hn::Lanes(Tag())) {
    Floats red = all(1), green = all(1), blue = all(1);
    Floats gain = load(run.gain + i);
    if (run.stroke_kind == StrokeKind::raster) {
      gain = Mul(gain,
                 raster_at(surface, load(run.along + i), load(run.radius + i), red, green, blue));
      if (shading.colouriser > 0) colourise(shading, red, green, blue);
    } else if (is_painted) {
      const Floats s = Mul(load(run.along + i), all(surface.per_length));
      Floats x, y;
      place_in_picture(surface, s, Sub(load(run.angle + i), turn_at(surface, s)), x, y);
      colour_at(surface.paint, x, y, red, green, blue);
      gain = dimmed(gain, dot(red, green, blue, luminance_weights), shading.paint_contrast);
    }
    if (is_grey) {
      store(Mul(gain, dot(red, green, blue, to_grey)), run.gain + i);
      continue;
    }
    red = Mul(red, all(filter.r));
    green = Mul(green, all(filter.g));
    blue = Mul(blue, all(filter.b));
    const Floats strongest = Max(red, Max(green, blue));
    const Floats per_strongest = Div(all(1), Max(strongest, all(1e-9F)));
    store(Mul(gain, strongest), run.gain + i);
    store(Min(Mul(red, per_strongest), all(1)), run.red + i);
    store(Min(Mul(green, per_strongest), all(1)), run.green + i);
    store(Min(Mul(blue, per_strongest), all(1)), run.blue + i);
  }
}

}  // namespace

void shade_lanes(const ShaderRun& run, const Shading& shading, const Lens& lens) {
  place_samples(run);
  if (run.solid->surface->is_mesh) std::copy_n(run.pace, run.size, run.gain);
  if (run.stroke_kind <= StrokeKind::thin_skin && run.solid->widest > 0)
    light_skin(run, shading, lens);
  if (shading.fog > 0 && !run.solid->surface->is_backdrop) fog_samples(run, shading);
  colour_samples(run, shading);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(shade_lanes);

void shade(const ShaderRun& run, const Shading& shading, const Lens& lens) noexcept {
  HWY_DYNAMIC_DISPATCH(shade_lanes)(run, shading, lens);
}

}  // namespace animac
#endif
