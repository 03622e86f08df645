#include "core/rig/effect_kinds.hpp"

namespace animac {
namespace {
namespace kinds {

// With the row's own default and travel, unless they are given.
constexpr EffectField field(EffectParam param, std::string_view label,
                            std::optional<float> default_value = {},
                            std::optional<Range> travel = {}) {
  const ParamSpec& row = spec::effect_rows[param.index];
  return {param, label, default_value.value_or(row.default_value), travel.value_or(row.travel)};
}

constexpr EffectField amount = field("effect.*.amount", "Amount");
constexpr EffectField centre_x = field("effect.*.centre_x", "Centre X");
constexpr EffectField centre_y = field("effect.*.centre_y", "Centre Y");

// clang-format off
constexpr std::array swirl{
    amount,
    field("effect.*.strength", "Turns at the centre", 0.3F),
    field("effect.*.radius", "Radius"),
    centre_x, centre_y};

constexpr std::array bulge{
    amount,
    field("effect.*.strength", "Bulge or pinch", 0.7F),
    field("effect.*.radius", "Radius"),
    centre_x, centre_y};

constexpr std::array ripple{
    amount,
    field("effect.*.strength", "Height"),
    field("effect.*.count", "Waves", 4),
    field("effect.*.phase", "Phase"),
    field("effect.*.angle", "Slant", 60),
    centre_x, centre_y};

constexpr std::array wobble{
    amount,
    field("effect.*.strength", "Depth", 0.15F),
    field("effect.*.count", "Harmonic"),
    field("effect.*.phase", "Phase")};

constexpr std::array quantise{
    amount,
    field("effect.*.count", "Steps", 14, Range{1, 48}),
    centre_x, centre_y};

constexpr std::array smooth{
    amount,
    field("effect.*.strength", "Softness", 0.3F, Range{0, 1})};

constexpr std::array echo{
    amount,
    field("effect.*.count", "Repeats", 3, Range{1, max_echo_repeats}),
    field("effect.*.delay", "Delay"),
    field("effect.*.decay", "Decay"),
    field("effect.*.size", "Size of each repeat", 0.7F),
    field("effect.*.angle", "Turn of each repeat"),
    field("effect.*.centre_x", "Centre X", 1.2F, Range{-2, 2}),
    field("effect.*.centre_y", "Centre Y", 0.3F, Range{-2, 2})};

constexpr std::array trace{
    amount,
    field("effect.*.length", "Length", 0.7F),
    field("effect.*.phase", "Start")};

constexpr std::array dash{
    amount,
    field("effect.*.count", "Dashes", 32, Range{1, 128}),
    field("effect.*.length", "Length", 0.6F),
    field("effect.*.phase", "Start")};

constexpr std::array copies{
    amount,
    field("effect.*.count", "Copies", 5),
    field("effect.*.grid", "Ring to grid"),
    field("effect.*.size", "Size"),
    field("effect.*.radius", "Spread"),
    field("effect.*.angle", "Turn"),
    centre_x, centre_y};

constexpr std::array mirror{
    amount,
    field("effect.*.radius", "Distance", 0.35F, Range{-1, 1}),
    field("effect.*.size", "Size"),
    field("effect.*.angle", "Turn of the mirror"),
    centre_x, centre_y};

constexpr std::array kaleidoscope{
    amount,
    field("effect.*.count", "Mirrors", 4, Range{1, 8}),
    field("effect.*.radius", "Distance", 0.48F, Range{-1, 1}),
    field("effect.*.size", "Size", 0.55F),
    field("effect.*.angle", "Turn of the figure", -20),
    field("effect.*.phase", "Turn of the whole"),
    centre_x, centre_y};

constexpr std::array formula{
    amount,
    field("effect.*.a", "a"),
    field("effect.*.b", "b"),
    field("effect.*.c", "c"),
    field("effect.*.d", "d")};

constexpr auto all = std::to_array<EffectKindSpec>({
    {"swirl", "Twists the picture about a point", swirl},
    {"bulge", "Swells or pinches the picture about a point", bulge},
    {"ripple", "Sends rings of waves through the picture", ripple},
    {"wobble", "Adds a sine at the pitch of the note", wobble},
    {"quantise", "Snaps the beam to a grid", quantise},
    {"smooth", "Rounds the picture off, and mellows its sound", smooth},
    {"echo", "Draws the figure as it was a moment ago", echo},
    {"trace", "Draws only one stretch of the path", trace},
    {"dash", "Breaks the path into dashes", dash},
    {"copies", "Repeats the picture on a ring or a grid", copies},
    {"mirror", "Reflects one side of the picture onto the other", mirror},
    {"kaleidoscope", "Reflects a wedge of the picture all the way round", kaleidoscope},
    {"formula", "Moves each point by your own expressions", formula},
});
// clang-format on
static_assert(all.size() == static_cast<std::size_t>(EffectKind::formula) + 1);

}  // namespace kinds
}  // namespace

std::span<const EffectKindSpec> effect_kinds() noexcept { return kinds::all; }

}  // namespace animac
