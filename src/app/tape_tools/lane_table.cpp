#include "app/tape_tools/lane_table.hpp"

#include <fmt/core.h>

#include <limits>
#include <set>

#include "core/base/text.hpp"
#include "core/base/message_format.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/program/load.hpp"

namespace animac {

LaneTape::LaneTape(const std::string& name, const std::optional<std::string>& rig,
                   const LaneWatch& watch)
    : reader_(find_reels({&name, 1})) {
  if (rig) reader_.name_bones(load_act({.rig = *rig}).act.rig);
  Roster roster;
  std::set<std::pair<std::size_t, std::string>> seen;
  for (const TapeReader::Reel& reel : reader_.reels()) {
    const ReelFiles& source = reel.source;
    if (!source.label_fault.empty() && !rig) watch.warn({}, source.label_fault, "");
    for (std::size_t family = 0; family < taped_families; ++family) {
      for (const std::string& member : reel.lanes.roster().names[family]) {
        if (seen.emplace(family, member).second) roster.names[family].push_back(member);
      }
    }
  }
  params_ = ParamTable(std::move(roster));
  const LaneList all(params_);
  std::set<ParamId> held;
  for (const TapeReader::Reel& reel : reader_.reels()) {
    for (const LaneMap::Link link : maps_.emplace_back(reel.lanes, all).links())
      held.insert(link.to);
  }
  lanes_.assign(held.begin(), held.end());

  // A blank leader has no rows, and nor has a frame that was all but over when playing began.
  const Flicks begin = reader_.begin();
  const Flicks recorded = reader_.around(begin, begin).front().start;
  first_ = TapeWalker(reader_, std::max(begin + tape_sample, recorded)).tile().start;
  watch.warn_of(reader_.take_warnings());
}

RowSet LaneTape::rows() const {
  RowSet rows;
  for (const TapeReader::Reel& reel : reader_.reels()) rows.merge(reel.lanes.rows());
  return rows;
}

std::vector<ParamId> LaneTape::pick(std::span<const std::string> targets) const {
  const auto is_lacked = [this](ParamId id) { return !std::ranges::binary_search(lanes_, id); };
  std::vector<ParamId> picked = pick_lanes(params_, targets, match_every_lane);
  for (const std::string& target : targets) {
    if (!std::ranges::all_of(match_every_lane(params_, trimmed(target)), is_lacked)) continue;
    throw UsageError({"--lanes"}, "this tape has no lane for " + in_quotes(target),
                     "as its take did not use that; `animac tape info` lists what it holds");
  }
  std::erase_if(picked, is_lacked);
  return picked;
}

LaneTape::Cursor::Cursor(LaneTape& tape)
    : tape_(tape), walker_(tape.reader_, tape.first_), lanes_(tape.params_.size()) {
  take_lanes();
}

void LaneTape::Cursor::advance() {
  walker_.advance();
  take_lanes();
}

void LaneTape::Cursor::take_lanes() {
  const TapeFrame& frame = walker_.frame();
  tape_.maps_[frame.reel].copy(frame.lanes, lanes_, std::numeric_limits<float>::quiet_NaN());
}

void LaneTape::walk(const LaneWatch& watch, const std::function<void(const Cursor&)>& visit) {
  const double length_s = to_seconds(std::max<Flicks>(reader_.end() - first_, 1));
  Cursor cursor(*this);
  do {
    visit(cursor);
    watch.progress(std::min(to_seconds(cursor.tile().end - first_) / length_s, 1.0));
    cursor.advance();
    watch.warn_of(reader_.take_warnings());
    // The file ends on a whole sample, a little after its last frame.
  } while ((cursor.is_held() ? (cursor.tile().start + cursor.tile().end) / 2
                             : cursor.tile().start) < reader_.end());
}

std::vector<ParamId> match_lanes(const ParamTable& params, std::string_view target) {
  std::vector<ParamId> lanes = params.match(target);
  if (!lanes.empty() || target.find('*') == std::string_view::npos) return lanes;
  lanes = match_every_lane(params, target);
  const auto is_later = [&](ParamId lane) { return params.spec(lane).since > 1; };
  if (!std::ranges::all_of(lanes, is_later)) std::erase_if(lanes, is_later);
  return lanes;
}

std::vector<ParamId> match_every_lane(const ParamTable& params, std::string_view target) {
  std::vector<ParamId> lanes = params.match(target);
  if (!lanes.empty() && target.find('*', target.rfind('.')) != std::string_view::npos) {
    const std::string owner(target.substr(0, target.rfind('.') + 1));
    for (const ParamSpec* row : LaneList(params).rows()) {
      if (row->since == 1 || !glob_matches(target.substr(owner.size()), row->field())) continue;
      std::ranges::copy(params.match(owner + std::string(row->field())), std::back_inserter(lanes));
    }
    std::ranges::sort(lanes);
    lanes.erase(std::unique(lanes.begin(), lanes.end()), lanes.end());
  }
  if (!lanes.empty() || target.find('*') == std::string_view::npos) return lanes;
  for (ParamId lane = 0; lane < params.size(); ++lane) {
    if (glob_matches(target, params.path(lane))) lanes.push_back(lane);
  }
  return lanes;
}

Diagnostic no_lane(const ParamTable& params, std::string_view target, Place place) {
  Diagnostic fault = no_match(params, target, std::move(place));
  fault.what = "there is no lane " + in_quotes(target);
  if (target.starts_with("oscillator.") || target.starts_with("follower."))
    fault.remedy = "name what it moves, since a tape holds only that";
  else if (!params.bone_names().empty() && params.bone_names().front() == "#1")
    fault.remedy = "name the rig, or write a bone as in bone.#1.phi";
  return fault;
}

std::vector<ParamId> pick_lanes(const ParamTable& params, std::span<const std::string> targets,
                                decltype(match_lanes) match) {
  std::vector<ParamId> picked;
  std::set<ParamId> seen;
  for (const std::string& target : targets) {
    const std::vector<ParamId> lanes = match(params, trimmed(target));
    if (lanes.empty()) throw UsageError(std::vector{no_lane(params, target, {"--lanes"})});
    for (const ParamId lane : lanes) {
      if (seen.insert(lane).second) picked.push_back(lane);
    }
  }
  return picked;
}

}  // namespace animac
