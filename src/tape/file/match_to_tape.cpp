#include "tape/file/match_to_tape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/base/text.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {
namespace {

std::string short_list(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 4);
  return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

// Warns of members other than bones that the tape's rig had and this one lacks.
void match_other_families(LoadedProgram& loaded, const Rig& taped, const SourceLocation& tape) {
  const MemberNames ours = loaded.program.rig.params().member_names();
  const MemberNames theirs = taped.params().member_names();
  std::vector<std::string> unused;
  for (std::size_t family = 1; family < taped_families; ++family) {
    for (const std::string& name : theirs.names[family]) {
      if (std::ranges::count(ours.names[family], name) == 0)
        unused.push_back(fmt::format("{}.{}", spec::group_of(family), name));
    }
  }
  if (!unused.empty())
    loaded.warnings.push_back(
        {tape, "the rig lacks this tape's " + short_list(unused), "so those are left out"});
}

// A solver that the tape's rig lacked is applied to the tape from the start. A spring that it had
// is already recorded on the tape.
void match_solvers(Program& program, const Rig& taped) {
  const ParamTable& params = program.rig.params();
  for (ParamId id = params.first_of(spec::Family::reach); id < params.size();
       id += params.member_span(id).second) {
    const bool was_there = !taped.params().match(params.path(id)).empty();
    if (!was_there) program.pinned.push_back(id);
    if (params.spec(id).group() == "spring" && params.member_of(id) < program.motion.springs.size())
      program.motion.springs[params.member_of(id)].is_on_tape = was_there;
  }
}

// A bone that is on no reel plays as if there were no tape.
void match_bones(LoadedProgram& loaded, std::span<const ReelFiles> reels, const ReelFiles& own) {
  std::set<std::string> taped;
  for (const ReelFiles& reel : reels) {
    if (!reel.label) return;
    const Rig rig = rig_of(*reel.label, reel.files.front()).rig;
    taped.insert(rig.bone_names().begin(), rig.bone_names().end());
    if (&reel == &own) match_solvers(loaded.program, rig);
    if (reels.size() == 1) match_other_families(loaded, rig, {reel.files.front().string()});
  }
  const std::vector<std::string>& names = loaded.program.rig.bone_names();
  std::vector<std::string> untaped;
  for (std::size_t bone = 0; bone < names.size(); ++bone) {
    if (taped.erase(names[bone]) > 0) continue;
    untaped.push_back(names[bone]);
    for (const ParamId id : values_of_bone(bone)) loaded.program.pinned.push_back(id);
  }
  const SourceLocation tape{reels.front().files.front().string()};
  const std::vector<std::string> unused(taped.begin(), taped.end());
  const bool is_formula_of_set = names.empty() && reels.size() > 1;
  if (untaped.size() == names.size() && !unused.empty() && !loaded.show && !is_formula_of_set) {
    throw Error(tape,
                fmt::format("this tape is for other bones ({}), and {} has none of them",
                            short_list(unused), loaded.name),
                "name a rig whose bones have those names, or name none");
  }
  if (!untaped.empty())
    loaded.warnings.push_back(
        {tape, "this tape has nothing for " + short_list(untaped), "so the rig moves them"});
  if (!unused.empty() && reels.size() == 1)
    loaded.warnings.push_back(
        {tape, "the rig lacks this tape's " + short_list(unused), "so those are left out"});
}

// Pins each --set parameter, unless the take was recorded with the same setting.
void pin_settings(Program& program, const ProgramRequest& request,
                  const std::optional<TapeLabel>& label) {
  std::set<std::string> takes;
  if (label) takes.insert(label->settings.begin(), label->settings.end());
  const ParamTable& params = program.rig.params();
  for (const std::string& setting : request.settings) {
    for (const ParamId id :
         params.match(trimmed(std::string_view(setting).substr(0, setting.rfind('='))))) {
      if (!takes.contains(params.path(id) + '=' + params.spec(id).format(program.rig.rest()[id])))
        program.pinned.push_back(id);
    }
  }
}

// A label is written as its take starts, so a control that was learned later is only in its file.
void warn_of_missing_controls(LoadedProgram& loaded, const ReelFiles& reel) {
  const Program& program = loaded.program;
  const auto moves_armed = [&](const Control& control) {
    return !control.command && std::ranges::count(program.armed, control.target) > 0;
  };
  std::error_code unknown;
  if (!reel.label || !reel.label->provenance.use_sidecars || program.armed.empty() ||
      loaded.learned_file.empty() || exists(loaded.learned_file, unknown) ||
      std::ranges::any_of(program.controls, moves_armed))
    return;
  const SourceLocation place{reel.files.front().string()};
  loaded.warnings.push_back(
      {place,
       fmt::format("no knob is mapped to what is armed, and there is no {}",
                   loaded.learned_file.string()),
       "if one was learned during the take, copy that file here, or learn it again"});
}

}  // namespace

const ReelFiles& reel_at(std::span<const ReelFiles> reels, double time_s) {
  const ReelFiles* found = &reels.front();
  for (const ReelFiles& reel : reels) {
    if (reel.label && reel.label->begin <= to_flicks(time_s) + 4) found = &reel;
  }
  return *found;
}

const ReelFiles& labelled_reel(std::span<const ReelFiles> reels, double time_s) {
  const ReelFiles& reel = reel_at(reels, time_s);
  if (reel.label) return reel;
  const TapeReader may_be_no_tape({reel});
  if (!reel.label_error.empty()) throw Error(reel.label_error, "");
  throw Error({reel.files.front().string()}, "this tape has lost its rig, as editors strip that",
              "name the rig that it was recorded with");
}

void match_to_tape(LoadedProgram& loaded, const ProgramRequest& request,
                   std::span<const ReelFiles> reels) {
  Program& program = loaded.program;
  for (const std::string& target : request.arm) {
    const std::vector<ParamId> ids = values_to_arm(program.rig, target);
    if (ids.empty() && !loaded.show && (!request.rig.empty() || reels.size() == 1))
      throw UsageError(std::vector{no_match_error(program.rig.params(), target, {"--arm"})});
    program.armed.insert(program.armed.end(), ids.begin(), ids.end());
  }
  if (reels.empty()) return;
  const std::optional<TapeLabel>& label = reels.front().label;
  loaded.begin_s = label ? std::max(to_seconds(label->begin), 0.0) : 0;
  const bool follows_reels = request.rig.empty() || loaded.show;
  match_bones(loaded, reels, follows_reels ? reel_at(reels, request.time_s) : reels.front());
  pin_settings(program, request, label);
  if (request.use_sidecars) warn_of_missing_controls(loaded, reels.front());
  if (!loaded.show) return;
  // These would start from 0, wherever in the show the take began.
  const TapeReader tape({reels.begin(), reels.end()});
  if (tape.sound_tracks() > 0) loaded.show->sound.reset();
  if (tape.stamp() != 0) loaded.show->midi_file.reset();
}

void match_to_own_tape(LoadedProgram& loaded, const ProgramRequest& request) {
  const ShowFile::Entry* piece = loaded.piece();
  if (piece == nullptr || !piece->tape) return;
  const std::vector<ReelFiles> reels = find_reels({&*piece->tape, 1});
  match_bones(loaded, reels, reels.front());
  pin_settings(loaded.program, request, reels.front().label);
}

std::vector<ParamId> values_to_arm(const Rig& rig, std::string_view target) {
  std::vector<ParamId> ids = rig.params().match(target);
  for (const std::string_view solver : {"reach.", "look.", "spring.", "flock."}) {
    if (ids.empty() && target.starts_with(solver))
      ids = rig.params().match(fmt::format("{}.weight", target));
  }
  if (!ids.empty()) return ids;
  std::vector<bool> armed(rig.bones().size());
  for (const ParamId theta : rig.params().match(fmt::format("bone.{}.theta", target)))
    armed[rig.params().member_of(theta)] = true;
  for (const std::size_t bone : rig.parents_first()) {
    const int parent = rig.bones()[bone].parent;
    if (parent != navel && armed[parent]) armed[bone] = true;
    if (armed[bone]) std::ranges::copy(values_of_bone(bone), std::back_inserter(ids));
  }
  if (!ids.empty() || (target != "notes" && !target.starts_with("note."))) return ids;
  if (target != "notes") return rig.params().match(fmt::format("{}.*", target));
  ids = rig.params().match("note.*.*");
  ids.insert(ids.end(), {param_id("voice.wheel"), param_id("voice.choke")});
  return ids;
}

}  // namespace animac
