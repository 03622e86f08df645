#include "app/edit/mover_edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <glm/geometric.hpp>

#include "app/edit/limb_range.hpp"
#include "app/edit/param_labels.hpp"
#include "app/files/disk.hpp"
#include "app/files/load_program.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/name_table.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/program/model_assets.hpp"

namespace animac {
namespace {

struct FollowerPreset {
  std::string_view kind;
  double low_hz = 0, high_hz = 0;
  double gain = 1;  // so that music at its usual level takes most of the depth
};

// In the order of `FollowerSource`.
constexpr auto follower_presets = std::to_array<FollowerPreset>({{"level", 0, 0, 2.5},
                                                                 {"band", 0, 150, 3},
                                                                 {"band", 300, 2500, 5},
                                                                 {"band", 4000, 0, 12},
                                                                 {"onset", 0, 0, 2.5},
                                                                 {"envelope"},
                                                                 {"velocity"},
                                                                 {"note"}});

std::string two_digits(double value) {
  if (value == 0) return "0";
  return format_rounded(value, std::pow(10, 1 - std::floor(std::log10(std::abs(value)))));
}

std::vector<TomlField> source_fields(FollowerSource source) {
  const FollowerPreset& preset = follower_presets[static_cast<std::size_t>(source)];
  const auto unless = [](double value, double usual) {
    return value == usual ? std::string() : fmt::format("{:g}", value);
  };
  return {{"kind", toml_quoted(preset.kind)},
          {"low", unless(preset.low_hz, 0)},
          {"high", unless(preset.high_hz, 0)},
          {"gain", unless(preset.gain, 1)}};
}

ParamId target_id(const Rig& rig, const std::string& target) {
  const std::vector<ParamId> ids = rig.params().match(target);
  if (ids.empty()) throw Error("this rig has no value " + in_quotes(target), "choose another knob");
  return ids.front();
}

// "arm_tilt" for bone.arm.phi.
std::string name_for(const Rig& rig, const std::string& target) {
  std::string name = lower_case(param_title(rig, target_id(rig, target)));
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::string add_mover(RigEditor& text, spec::Family family, std::string_view name,
                      std::vector<TomlField> fields, std::optional<std::size_t> next = {}) {
  return fmt::format("{}.{}", spec::families[static_cast<std::size_t>(family)][0].group(),
                     text.add_member(family, name, std::move(fields), next));
}

// Such a value looks best going round and round.
bool goes_round(const ParamSpec& row) {
  return row.kind == Kind::angle && (row.field() == "phase" || row.path == "shade.theta");
}

// A swing to each side that is plain to see, and leaves the figure whole.
double usual_swing(const ParamSpec& row, float value) {
  constexpr auto sizes =
      std::to_array<std::string_view>({"r", "length", "stretch", "wide", "deep", "size", "depth"});
  const double span = row.travel.max - row.travel.min;
  if (goes_round(row)) return 180;
  if (row.path == "camera.zoom" && value != 0) return 0.12 * std::abs(value);
  if (std::ranges::count(sizes, row.field()) > 0 && value != 0)
    return (row.field() == "depth" ? 0.8 : 0.25) * std::abs(value);
  if (row.unit == Unit::degrees) return span / (row.field() == "roll" ? 24 : 10);
  if (row.unit == Unit::length) return 0.075 * span;
  // At a limit, half of the wave is lost.
  return value <= row.limits.min || value >= row.limits.max ? 0.6 * span : 0.25 * span;
}

// The unbranched run of bones with some length that a bone is in, from the body outward.
std::vector<std::size_t> run_through(const Rig& rig, std::size_t bone) {
  const auto has_one_child = [&](std::size_t parent) {
    const std::span<const std::size_t> limb = rig.limb(parent);
    return limb.size() > 1 && rig.limb(limb[1]).size() + 1 == limb.size();
  };
  while (rig.bones()[bone].parent != navel && has_one_child(rig.bones()[bone].parent))
    bone = rig.bones()[bone].parent;
  std::vector<std::size_t> run{bone};
  while (has_one_child(run.back())) run.push_back(rig.limb(run.back())[1]);
  std::erase_if(run, [&](std::size_t each) { return stretched_length(rig.rest(), each) == 0; });
  return run;
}

}  // namespace

std::optional<FollowerSource> source_of(const Follower& follower) {
  if (follower.note_signal == &NoteSignals::envelope) return FollowerSource::envelope;
  if (follower.note_signal == &NoteSignals::velocity) return FollowerSource::velocity;
  if (follower.note_signal == &NoteSignals::octaves) return FollowerSource::pitch;
  if (follower.onsets) return FollowerSource::hits;
  const auto preset = std::ranges::find_if(follower_presets, [&](const FollowerPreset& each) {
    return each.low_hz == follower.low_hz && each.high_hz == follower.high_hz;
  });
  if (preset == follower_presets.end()) return std::nullopt;
  return static_cast<FollowerSource>(preset - follower_presets.begin());
}

bool can_modulate(const ParamSpec& row) {
  return row.kind != Kind::choice && row.group() != "tempo" && row.group() != "follower" &&
         !row.is_note();
}

bool can_spring(const ParamSpec& row) {
  return can_modulate(row) && row.group() != "oscillator" && row.path != "motion.exaggerate";
}

std::string add_oscillator(RigEditor& text, const Program& playing, const std::string& target) {
  const ParamId id = target_id(text.rig(), target);
  const ParamSpec row = Movers::of(text.contents()).knob_spec(id);
  double depth = usual_swing(row, text.rig().rest()[id]);
  if (is_joint_angle(text.rig().params(), id)) {
    const Range room = limb_range(playing, target_id(playing.rig, target));
    depth = std::clamp(std::min(-room.min, room.max), 15.0F, 30.0F);
  }
  // It can move only an oscillator that comes after it.
  const bool moves_another = row.group() == "oscillator";
  const int beats = moves_another ? 16 : row.group() == "camera" || row.group() == "shade" ? 8 : 4;
  return add_mover(text, spec::Family::oscillator, name_for(text.rig(), target),
                   {{"target", toml_quoted(target)},
                    {"shape", goes_round(row) ? toml_quoted("saw") : ""},
                    {"beats", std::to_string(beats)},
                    {"depth", two_digits(depth)}},
                   moves_another ? std::optional(text.rig().params().member_of(id)) : std::nullopt);
}

// It pushes one way only, and so goes where there is more room.
std::string add_follower(RigEditor& text, const Program& playing, const std::string& target,
                         FollowerSource source) {
  const ParamId id = target_id(text.rig(), target);
  const ParamSpec row = Movers::of(text.contents()).knob_spec(id);
  const double value = text.rig().rest()[id];
  double depth = std::min<double>(2 * usual_swing(row, text.rig().rest()[id]),
                                  goes_round(row) ? 180 : row.travel.max - row.travel.min);
  if (is_joint_angle(text.rig().params(), id)) {
    const Range room = limb_range(playing, target_id(playing.rig, target));
    depth = std::clamp(-room.min > room.max ? room.min : room.max, -50.0F, 50.0F);
  } else if (value + depth > row.limits.max) {
    const double above = row.limits.max - value;
    const double below = value - row.limits.min;
    depth = above >= below ? above : -std::min(depth, 0.8 * below);
  }
  std::vector<TomlField> fields = source_fields(source);
  fields.insert(fields.begin(), {"target", toml_quoted(target)});
  fields.push_back({"depth", two_digits(depth)});
  // A tone may change in an instant, but a figure that does so jumps.
  if (source >= FollowerSource::envelope && row.group() != "effect" && row.group() != "voice")
    fields.insert(fields.end(), {{"attack", "0.04"}, {"release", "0.15"}});
  return add_mover(text, spec::Family::follower, name_for(text.rig(), target), std::move(fields));
}

std::string add_spring(RigEditor& text, const std::string& target) {
  return add_mover(text, spec::Family::spring, name_for(text.rig(), target),
                   {{"target", toml_quoted(target)}, {"rate", "2"}, {"damping", "0.3"}});
}

// The gravity makes it sag a few degrees, and so it wobbles as soon as it is added.
std::string add_limb_spring(RigEditor& text, std::size_t bone) {
  const Rig& rig = text.rig();
  std::vector<std::string> names;
  double length = 0;
  for (const std::size_t each : rig.limb(bone)) {
    if (stretched_length(rig.rest(), each) == 0) continue;
    names.push_back(toml_quoted(rig.bones()[each].name));
    length += stretched_length(rig.rest(), each);
  }
  const std::string name = rig.bones()[bone].name;
  if (names.empty())
    throw Error(in_quotes(name) + " has no length to swing", "choose another bone");
  return add_mover(
      text, spec::Family::spring, name,
      {{"bone", names.size() == 1 ? names.front() : fmt::format("[{}]", fmt::join(names, ", "))},
       {"rate", "2"},
       {"damping", "0.3"},
       {"gravity", two_digits(20 * length / static_cast<double>(names.size()))}});
}

std::string add_reach(RigEditor& text, std::size_t bone) {
  const Rig& rig = text.rig();
  const std::vector<std::size_t> run = run_through(rig, bone);
  if (run.empty())
    throw Error(in_quotes(rig.bones()[bone].name) + " has no length to reach with",
                "choose a bone of an arm or a leg");
  // The two bones that the chosen one is in, but not a hand at the end of three.
  const std::size_t last = run.size() - (run.size() > 2 ? 2 : 1);
  const auto chosen = static_cast<std::size_t>(std::ranges::find(run, bone) - run.begin());
  const std::size_t end =
      std::min(chosen < run.size() ? std::max<std::size_t>(chosen, 1) : 1, last);
  const std::size_t first = end > 0 ? end - 1 : 0;

  // The circle is drawn in toward the body, so that the limb can follow all of it.
  const std::vector<PosedBone> posed = pose(rig, rig.rest());
  const glm::dvec3 root = posed[run[first]].start.position;
  const glm::dvec3 way = posed[run[end]].end.position - root;
  double length = stretched_length(rig.rest(), run[end]);
  if (first < end) length += stretched_length(rig.rest(), run[first]);
  const double radius = 0.18 * length;
  const double distance = first < end ? std::min(glm::length(way), 0.78 * length) : length;
  const glm::dvec3 centre = root + distance * unit_or_zero(way);

  const std::string name = rig.bones()[run[end]].name;
  std::string path = add_mover(text, spec::Family::reach, name,
                               {{"bone", toml_quoted(name)},
                                {"chain", first < end ? "" : "1"},
                                {"x", format_rounded(centre.x, 1000)},
                                {"y", format_rounded(centre.y, 1000)},
                                {"z", format_rounded(centre.z, 1000)}});
  add_mover(
      text, spec::Family::oscillator, name + "_circle",
      {{"target", fmt::format("[{}, {}]", toml_quoted(path + ".x"), toml_quoted(path + ".y"))},
       {"beats", "2"},
       {"depth", two_digits(radius)},
       {"spread", "90"}});
  return path;
}

std::string add_clip(RigEditor& text, const RigDocument& document,
                     const std::filesystem::path& file, const std::string& animation) {
  for (std::size_t clip = 0; text.owns(spec::Family::clip, clip); ++clip) {
    const ParamId weight = text.rig().params().ids<spec::clip_rows>(clip)["clip.*.weight"];
    text.set(std::array{ParamValue{weight, 0}});
  }
  const std::string name = animation.empty() ? file.stem().string() : animation;
  std::string path = add_mover(text, spec::Family::clip, name_error(name).empty() ? name : "clip",
                               {{"file", toml_quoted(document.relative_path(file))},
                                {"animation", animation.empty() ? "" : toml_quoted(animation)},
                                {"seam", is_model_file(file) ? "" : "0.3"},
                                {"travel", "0"}});
  // Only with its file read is it known whether the clip fits the figure.
  load_program({.rig = document.file().string(),
                .draft = RigDraft{document.file(), text.text(), document.is_new()}});
  return path;
}

std::vector<std::string> animations_in(const std::filesystem::path& file) {
  if (!is_model_file(file)) return {};
  const std::shared_ptr<const LoadedModel> loaded = load_model(disk(), file);
  std::vector<std::string> names;
  for (const ModelScene::Animation& animation : loaded->model.animations)
    names.push_back(animation.name);
  return names;
}

void set_follower_source(RigEditor& text, std::size_t follower, FollowerSource source) {
  text.set_member(spec::Family::follower, follower, source_fields(source));
}

void set_follows_tempo(RigEditor& text, std::size_t oscillator, bool follows, double bpm) {
  const auto value = [&](OscillatorParam param) -> double {
    return text.rig().rest()[text.rig().params().id(param, oscillator)];
  };
  const double own_bpm = text.contents().oscillators.at(oscillator).bpm;
  const double beats = value("oscillator.*.beats");
  const double hz =
      beats > 0 ? bpm / 60 / beats : value("oscillator.*.rate") * (own_bpm > 0 ? bpm / own_bpm : 1);
  const float counted =
      hz == 0 ? 4 : nearest_musical_beats(static_cast<float>(bpm / 60 / std::abs(hz)));
  text.set_member(
      spec::Family::oscillator, oscillator,
      std::array{TomlField{"beats",
                           follows ? fmt::format("{:g}", std::clamp(counted, 0.25F, 4096.0F)) : ""},
                 TomlField{"rate", follows ? "" : format_rounded(hz, 1000)}, TomlField{"bpm", ""}});
}

}  // namespace animac
