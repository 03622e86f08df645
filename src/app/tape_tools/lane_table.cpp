#include "app/tape_tools/lane_table.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "app/files/load_program.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

LaneTable::LaneTable(const std::string& name, const std::optional<std::string>& rig,
                     const JobReporter& reporter)
    : reader_(find_reels({&name, 1})) {
  if (rig) reader_.assign_bone_names(load_program({.rig = *rig}).program.rig);
  MemberNames member_names;
  std::set<std::pair<std::size_t, std::string>> seen;
  for (const TapeReader::Reel& reel : reader_.reels()) {
    const ReelFiles& source = reel.source;
    if (!source.label_error.empty() && !rig) reporter.warn({}, source.label_error, "");
    for (std::size_t family = 0; family < taped_families; ++family) {
      for (const std::string& member : reel.lanes.member_names().names[family]) {
        if (seen.emplace(family, member).second) member_names.names[family].push_back(member);
      }
    }
  }
  params_ = ParamTable(std::move(member_names));
  const LaneList all(params_);
  std::set<ParamId> held;
  for (const TapeReader::Reel& reel : reader_.reels()) {
    for (const LaneMap::Link link : maps_.emplace_back(reel.lanes, all).links())
      held.insert(link.to);
  }
  lanes_.assign(held.begin(), held.end());

  // No row is made for a blank leader, or for a frame that had almost ended when playing began.
  const Flicks begin = reader_.begin();
  const Flicks recorded = reader_.frames_around(begin, begin).front().start;
  first_ = TapeCursor(reader_, std::max(begin + tape_sample, recorded)).frame_span().start;
  reporter.warn_all(reader_.take_warnings());
}

RowSet LaneTable::rows() const {
  RowSet rows;
  for (const TapeReader::Reel& reel : reader_.reels()) rows.merge(reel.lanes.rows());
  return rows;
}

std::vector<ParamId> LaneTable::pick(std::span<const std::string> targets) const {
  const auto is_missing = [this](ParamId id) { return !std::ranges::binary_search(lanes_, id); };
  std::vector<ParamId> picked = pick_lanes(params_, targets, match_every_lane);
  for (const std::string& target : targets) {
    if (!std::ranges::all_of(match_every_lane(params_, trimmed(target)), is_missing)) continue;
    throw UsageError({"--lanes"}, "this tape has no lane for " + in_quotes(target),
                     "as its take did not use that; `animac tape info` lists what it holds");
  }
  std::erase_if(picked, is_missing);
  return picked;
}

LaneTable::Cursor::Cursor(LaneTable& tape)
    : tape_(tape), walker_(tape.reader_, tape.first_), lanes_(tape.params_.size()) {
  take_lanes();
}

void LaneTable::Cursor::advance() {
  walker_.advance();
  take_lanes();
}

void LaneTable::Cursor::take_lanes() {
  const TapeFrame& frame = walker_.frame();
  tape_.maps_[frame.reel].copy(frame.lanes, lanes_, std::numeric_limits<float>::quiet_NaN());
}

void LaneTable::walk(const JobReporter& reporter, const std::function<void(const Cursor&)>& visit) {
  const double length_s = to_seconds(std::max<Flicks>(reader_.end() - first_, 1));
  Cursor cursor(*this);
  do {
    visit(cursor);
    reporter.progress(std::min(to_seconds(cursor.frame_span().end - first_) / length_s, 1.0));
    cursor.advance();
    reporter.warn_all(reader_.take_warnings());
    // The file ends on a whole sample, a little after its last frame.
  } while ((cursor.is_held() ? (cursor.frame_span().start + cursor.frame_span().end) / 2
                             : cursor.frame_span().start) < reader_.end());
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

Diagnostic no_lane(const ParamTable& params, std::string_view target, SourceLocation place) {
  Diagnostic error = no_match_error(params, target, std::move(place));
  error.what = "there is no lane " + in_quotes(target);
  if (target.starts_with("oscillator.") || target.starts_with("follower."))
    error.remedy = "name what it moves, since a tape holds only that";
  else if (!params.bone_names().empty() && params.bone_names().front() == "#1")
    error.remedy = "name the rig, or write a bone as in bone.#1.phi";
  return error;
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
