#include "app/tape_tools/thin.hpp"

#include <fmt/format.h>

#include <set>

#include "app/edit/rig_document.hpp"
#include "app/files/load_program.hpp"
#include "app/tape_tools/lane_stats.hpp"
#include "app/tape_tools/thin_keys.hpp"
#include "load/formats/rig/rig_editor.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

constexpr std::size_t max_thinned_keys = 48000;  // a rig may hold no more tables than about this

// Settings that mute the rig's own animation, which is already in the lanes and must not apply
// twice.
void silence_movers(const ParamTable& params, ThinnedKeys& keys) {
  for (const char* target :
       {"oscillator.*.depth", "follower.*.depth", "clip.*.weight", "reach.*.weight",
        "look.*.weight", "spring.*.weight", "flock.*.weight"}) {
    for (const ParamId id : params.match(target)) keys.add(0, id, 0);
  }
}

// The blends that a part brought cannot be taken out of the rig's text, so keys leave room for
// them.
struct PartBlend {
  ParamId weight;
  std::span<const ParamValue> pose;
};

std::vector<PartBlend> part_blends(const Program& program) {
  const ParamTable& params = program.rig.params();
  std::vector<PartBlend> blends;
  for (std::size_t i = 0; i < program.motion.poses.size(); ++i) {
    if (params.names(spec::Family::blend)[i].find('.') != std::string::npos &&
        !program.motion.poses[i].empty())
      blends.push_back({params.ids<spec::blend_rows>(i).first, program.motion.poses[i]});
  }
  return blends;
}

// A share of the tolerance for a value that they touch. An error in a weight adds to that of each
// value that it moves, so each gets half.
double tolerance_part(const ParamTable& params, std::span<const PartBlend> blends, ParamId id) {
  double part = 1;
  for (const auto& [weight, pose] : blends) {
    for (const auto [target, way] : pose) {
      const Range travel = params.spec(target).travel;
      const double leverage =
          static_cast<double>(blends.size()) * std::abs(way) / (travel.max - travel.min);
      if (id == target) part = std::min(part, 0.5);
      if (id == weight) part = std::min(part, 0.5 / leverage);
    }
  }
  return part;
}

// It, or all three angles if it is one of a bone that takes the shortest arc.
std::vector<ParamId> keyed_with(const Rig& rig, ParamId id) {
  const std::optional<std::size_t> bone = rig.params().bone_of(id);
  if (!bone || !rig.bones()[*bone].constraints.arcs) return {id};
  const std::vector angles{param_id("bone.*.theta", *bone), param_id("bone.*.phi", *bone),
                           param_id("bone.*.twist", *bone)};
  return std::ranges::count(angles, id) > 0 ? angles : std::vector{id};
}

}  // namespace

std::string thin_tape(const ThinningRequest& request, const JobReporter& reporter) {
  LaneTable tape(request.tape, request.rig, reporter);
  const LoadedProgram loaded =
      load_program({.rig = request.rig.value_or(""), .tape = {request.tape}});
  const bool is_printed = request.output == "-";
  const Replace replace = unless_overwriting(Replace::nothing, request.overwrite);
  if (!is_printed) const OutputFile trial(request.output, replace);
  RigEditor rig(loaded.program.source, loaded.rig_file.string());
  rig.remove_animation();
  const ParamTable& params = rig.rig().params();
  if (!params.names(spec::Family::steer).empty())
    throw Error({request.tape}, "a part of this rig steers itself, and keys cannot stop it",
                "name a rig without that");
  const double share = request.tolerance.value_or(0.25) / 100;
  const std::vector<ParamId> picked = tape.pick(request.lanes);
  const LaneStats stats = picked.empty() ? measure_lanes(tape, reporter.part(0, 0.5)) : LaneStats{};
  const std::vector<PartBlend> blends = part_blends(loaded.program);
  std::set<ParamId> moved_by_parts;
  for (const PartKeys& part : loaded.program.motion.part_keys) {
    for (const ParamId id : part.keys.ids()) moved_by_parts.insert(id);
  }

  // The tape's lanes are numbered by its own bones.
  std::vector<LaneMap::Link> links;
  std::set<std::vector<ParamId>> groups;
  std::size_t moving = 0;
  for (const ParamId lane : tape.lanes()) {
    const std::vector<ParamId> ids = params.match(tape.params().path(lane));
    if (ids.empty() || (!picked.empty() && std::ranges::count(picked, lane) == 0)) continue;
    const ParamId id = ids[0];
    // Their work is in the other lanes.
    if (params.spec(id).group() == "keys" || params.spec(id).group() == "motion") continue;
    if (params.spec(id).is_note()) continue;  // keys cannot time them; `tape export` writes MIDI
    links.push_back({lane, id});
    const LaneRange span = picked.empty() ? stats.lanes[lane].span : LaneRange{};
    const Range travel = params.spec(id).travel;
    const double rest = rig.rig().rest()[id];
    const bool moves = !picked.empty() || stats.lanes[lane].moves;
    const bool strays =
        std::max(span.greatest - rest, rest - span.least) > share * (travel.max - travel.min);
    moving += moves ? 1 : 0;
    if (moves || strays || (span.width() == 0 && span.least != rest) ||
        moved_by_parts.contains(id) || tolerance_part(params, blends, id) < 1)
      groups.insert(keyed_with(rig.rig(), id));
  }
  if (moving == 0)
    throw Error({request.tape}, "nothing on this tape moves", "pick some lanes with --lanes");

  ThinnedKeys keys;
  silence_movers(params, keys);
  std::vector<LaneThinner> thinners;
  for (const std::vector<ParamId>& ids : groups) {
    double part = 1;
    for (const ParamId id : ids) part = std::min(part, tolerance_part(params, blends, id));
    thinners.emplace_back(params, ids, share * part, keys);
  }
  const auto check_size = [&] {
    if (keys.size() <= max_thinned_keys) return;
    throw Error({request.tape}, fmt::format("this would need over {} keys", max_thinned_keys),
                "raise --tolerance, or pick fewer --lanes");
  };
  Values values;
  tape.walk(reporter.part(0.5, 1), [&](const LaneTable::Cursor& row) {
    values = rig.rig().rest();
    for (const auto [lane, id] : links) values[id] = row.lanes()[lane];
    for (const auto& [weight, pose] :
         picked.empty() ? std::span(blends) : std::span<const PartBlend>()) {
      for (const auto [id, way] : std::isnan(values[weight]) ? pose.first(0) : pose)
        values[id] = params.spec(id).constrain(values[id] - values[weight] * way);
    }
    for (LaneThinner& thinner : thinners)
      thinner.add(std::max(to_seconds(row.frame_span().start), 0.0), values);
    check_size();
  });
  std::ranges::for_each(thinners, &LaneThinner::flush);
  check_size();

  const auto folder_of = [](const std::filesystem::path& file) {
    return weakly_canonical(absolute(file)).parent_path();
  };
  std::string text = rig.text();
  if (!loaded.program.folder.empty())
    text = relocate_rig_paths(text, weakly_canonical(std::filesystem::path(loaded.program.folder)),
                              folder_of(request.output));
  text += keys.text(params);
  TomlFile(text, request.output).root();  // throws if it is past any limit of a file
  is_printed ? write_stdout(text) : write_file(request.output, text, replace);
  return fmt::format("wrote {} keys for {} values to {}", keys.size(), moving,
                     is_printed ? "standard output" : request.output);
}

}  // namespace animac
