#include "show/lanes/thin.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "formats/output_file.hpp"
#include "formats/rig/rig_text.hpp"
#include "motion/keys/thinning.hpp"
#include "show/edit/workbench.hpp"
#include "show/lanes/survey.hpp"
#include "show/load.hpp"

namespace animac {
namespace {

constexpr std::size_t most_thinned = 48000;  // a rig may hold no more tables than about this

using KeysByTime = std::map<double, std::vector<Setting>>;

// Thins one lane a stretch at a time, so that memory does not grow with the tape.
class LaneThinner {
 public:
  LaneThinner(ParamId id, const ParamSpec& row, double share)
      : id_(id),
        row_(row),
        tolerance_(row.kind == Kind::choice ? 0 : share * (row.travel.max - row.travel.min)) {}

  // Angles take the short way, and are unwound so that keys do too.
  void add(double time_s, double value) {
    if (std::isnan(value) || (!times_.empty() && time_s <= times_.back())) return;
    if (!values_.empty() && row_.wrap != Wrap::none)
      value = values_.back() + centred_deg(value - values_.back());
    times_.push_back(time_s);
    values_.push_back(value);
  }
  bool is_full() const { return times_.size() >= 16384; }

  std::size_t flush(KeysByTime& keys) {
    if (times_.empty()) return 0;
    const std::vector<std::size_t> all = thinned(times_, values_, tolerance_);
    const auto kept = std::span(all).subspan(std::exchange(has_begun_, true) ? 1 : 0);
    for (const std::size_t i : kept)
      keys[times_[i]].push_back({id_, static_cast<float>(values_[i])});
    times_ = {times_.back()};
    values_ = {values_.back()};
    return kept.size();
  }

  ParamId id() const { return id_; }

 private:
  ParamId id_;
  const ParamSpec& row_;
  double tolerance_;
  std::vector<double> times_, values_;
  bool has_begun_ = false;
};

// Their work is in the lanes, and must not be done twice.
std::vector<Setting> silence_of(const ParamTable& params) {
  std::vector<Setting> settings;
  for (const char* target :
       {"oscillator.*.depth", "follower.*.depth", "clip.*.weight", "reach.*.weight",
        "look.*.weight", "spring.*.weight", "flock.*.weight"}) {
    for (const ParamId id : params.match(target)) settings.push_back({id, 0});
  }
  return settings;
}

}  // namespace

std::string thin_tape(const ThinningRequest& request, const LaneWatch& watch) {
  LaneTape tape(request.tape, request.rig, watch);
  const LoadedAct loaded = load_act({.rig = request.rig.value_or(""), .tape = {request.tape}});
  const bool is_printed = request.output == "-";
  const Replace replace = unless_overwriting(Replace::nothing, request.overwrite);
  if (!is_printed) const OutputFile trial(request.output, replace);
  RigText rig(loaded.act.source, loaded.rig_file.string());
  rig.hold_still();
  const ParamTable& params = rig.rig().params();
  if (!params.names(spec::Family::steer).empty())
    throw Error({request.tape}, "a part of this rig steers itself, and keys cannot stop it",
                "name a rig without that");
  KeysByTime keys{{0, silence_of(params)}};
  std::vector<ParamId> lanes = tape.pick(request.lanes);
  if (lanes.empty()) lanes = survey_lanes(tape, watch.part(0, 0.5)).moving;

  // The tape's lanes are numbered by its own bones.
  std::vector<LaneThinner> thinners;
  std::vector<ParamId> sources;
  const LaneTape::Cursor start(tape);
  for (const ParamId lane : tape.lanes()) {
    const std::vector<ParamId> ids = params.match(tape.params().path(lane));
    if (ids.empty() || !params.spec(ids[0]).is_pose() || params.spec(ids[0]).group() == "motion")
      continue;
    if (std::ranges::count(lanes, lane) > 0) {
      thinners.emplace_back(ids[0], params.spec(ids[0]), request.tolerance.value_or(0.25) / 100);
      sources.push_back(lane);
    } else if (const float value = start.lanes()[lane];
               request.lanes.empty() && !std::isnan(value) && value != rig.rig().rest()[ids[0]]) {
      keys[0].push_back({ids[0], value});
    }
  }
  if (thinners.empty())
    throw Error({request.tape}, "nothing on this tape moves", "pick some lanes with --lanes");

  std::size_t count = 0;
  const auto flush = [&](LaneThinner& thinner) {
    count += thinner.flush(keys);
    if (count <= most_thinned) return;
    throw Error({request.tape}, fmt::format("this would need over {} keys", most_thinned),
                "raise --tolerance, or pick fewer --lanes");
  };
  tape.walk(watch.part(0.5, 1), [&](const LaneTape::Cursor& row) {
    for (std::size_t i = 0; i < thinners.size(); ++i) {
      thinners[i].add(to_seconds(row.tile().start - tape.first()), row.lanes()[sources[i]]);
      if (thinners[i].is_full()) flush(thinners[i]);
    }
  });
  std::ranges::for_each(thinners, flush);

  const auto folder_of = [](const std::filesystem::path& file) {
    return weakly_canonical(absolute(file)).parent_path();
  };
  std::string text = rig.text();
  if (!loaded.act.folder.empty())
    text = moved_rig(text, weakly_canonical(std::filesystem::path(loaded.act.folder)),
                     folder_of(request.output));
  for (const auto& [time_s, settings] : keys) {
    text += "\n[[key]]\n";
    for (const std::string& line : key_lines(params, time_s, settings)) text += line + '\n';
  }
  TomlFile(text, request.output).root();  // throws if it is past any limit of a file
  is_printed ? write_stdout(text) : write_file(request.output, text, replace);
  return fmt::format("wrote {} keys for {} values to {}", count, thinners.size(),
                     is_printed ? "standard output" : request.output);
}

}  // namespace animac
