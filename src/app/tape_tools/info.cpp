#include "app/tape_tools/info.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/tape_tools/plot.hpp"
#include "core/base/message_format.hpp"
#include "load/resources/file_names.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

constexpr std::size_t max_damage_listed = 20;

double played_length_s(const TapeReader& reader) {
  return to_seconds(reader.end() - reader.begin());
}

std::string as_time_code(Flicks time) {
  const std::int64_t ms = std::max(std::llround(1000 * to_seconds(time)), 0LL);
  return fmt::format("{:02}:{:02}:{:02}.{:03}", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
                     ms % 1000);
}

// Text in two columns, the second wrapped to fit a terminal.
class InfoTable {
 public:
  void add(std::string_view title, std::string_view fact) {
    text += printable(fmt::format("{:<10} {}", title, fact)) + '\n';
  }

  void add_list(std::string_view title, std::string line, std::span<const std::string> items) {
    constexpr std::size_t columns = 68;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0 && line.size() + items[i].size() + 2 > columns) {
        add(std::exchange(title, ""), line);
        line = "  ";
      }
      line += ' ' + items[i] + (i + 1 < items.size() ? "," : "");
    }
    add(title, line);
  }

  std::string text;
};

// The rows that a track holds, and for which bones if not for all.
std::vector<std::string> track_contents(const TapeLayout& layout, int track) {
  std::vector<std::string> names;
  const std::span<const TapeLayout::Slot> slots = layout.slots(track);
  for (int number = 0; const TapeLayout::Run& run : layout.runs()) {
    LaneRange members;
    for (const TapeLayout::Slot& slot : slots) {
      if (slot.run == number && slot.member >= 0) members.add(static_cast<float>(slot.member + 1));
    }
    ++number;
    if (members.empty()) continue;
    std::string& name = names.emplace_back(run.row->path);
    if (members.width() + 1 == static_cast<double>(run.count)) continue;
    name += members.width() == 0 ? fmt::format(" (#{})", members.least)
                                 : fmt::format(" (#{} to #{})", members.least, members.greatest);
  }
  if (std::ranges::count(slots, TapeLayout::Slot::digit, &TapeLayout::Slot::run) > 0)
    names.emplace_back("directory");
  if (names.empty()) names.emplace_back("spare");
  return names;
}

void describe_reel(InfoTable& sheet, const TapeReader::Reel& reel) {
  const std::optional<TapeLabel>& label = reel.source.label;
  const TapeLayout& layout = reel.reader.layout();
  const AudioReader& tracks = *reel.reader.tracks();
  sheet.add("rig", label ? label->name : "not on this tape, which has lost its label");
  if (const ReelFiles* leaving = reel.source.leaving.get(); leaving != nullptr && leaving->label) {
    const TransitionKind kind = leaving->label->transition.value_or(TransitionState{}).kind;
    sheet.add("arrives", fmt::format("by {} from {}, whose lanes are in {}",
                                     transition_words.at(static_cast<std::size_t>(kind)),
                                     leaving->label->name, leaving->files.front().string()));
  }
  for (std::size_t family = 0; family < taped_families; ++family) {
    const std::vector<std::string>& names = reel.lanes.member_names().names[family];
    if ((family > 0 && names.empty()) || spec::families[family].front().is_note()) continue;
    sheet.add_list(fmt::format("{}s", spec::group_of(family)),
                   fmt::format("{}{}", names.size(), names.empty() ? "" : ":"), names);
  }
  sheet.add("format",
            fmt::format("version {}, {} gates in a frame", layout.version(), layout.gates()));
  sheet.add("rate", fmt::format("{} Hz", tracks.rate_hz()));

  double bytes = 0;
  for (const std::filesystem::path& file : reel.source.files) {
    std::error_code unknown;
    const auto size = file_size(file, unknown);
    if (!unknown) bytes += static_cast<double>(size);
  }
  sheet.add("size", fmt::format("{:.1f} MB, {:.1f} MB a minute", bytes / 1e6,
                                60 * bytes / 1e6 / tracks.length_s()));

  sheet.add("tracks", std::to_string(tracks.channels()));
  sheet.add("", " 1: clock");
  for (int track = 1; track < layout.tracks(); ++track)
    sheet.add_list("", fmt::format("{:2}:", track + 1), track_contents(layout, track));
  for (int track = layout.tracks(); track < tracks.channels(); ++track) {
    const int channel = track - layout.tracks() + 1;
    sheet.add("",
              fmt::format("{:2}: {}", track + 1,
                          channel > reel.sound_tracks ? "no part of the tape"
                                                      : fmt::format("sound, channel {}", channel)));
  }
}

void describe_damage(InfoTable& sheet, const LaneStats& stats) {
  if (stats.damaged == 0) return sheet.add("damaged", "0 frames");
  sheet.add("damaged", fmt::format("{}, in {}", counted(stats.damaged, "frame"),
                                   counted(stats.damaged_places, "place")));
  const std::size_t told = std::min(stats.damage.size(), max_damage_listed);
  for (const auto& [from, to] : std::span(stats.damage).first(told))
    sheet.add("", fmt::format("{:.3f} to {:.3f} s", to_seconds(from), to_seconds(to)));
  if (const std::size_t more = stats.damaged_places - told; more > 0)
    sheet.add("", fmt::format("and {} more", more));
}

void describe_lanes(InfoTable& sheet, const LaneTable& tape, const LaneStats& stats,
                    std::span<const ParamId> lanes) {
  const ParamTable& params = tape.params();
  sheet.add("moving", fmt::format("{} of {} lanes", stats.moving.size(), tape.lanes().size()));
  if (lanes.empty()) return;
  std::size_t width = 0;
  for (const ParamId id : lanes) width = std::max(width, params.path(id).size());
  sheet.text += fmt::format("\n{:<{}} {:>12} {:>12}\n", "lane", width, "least", "greatest");
  for (const ParamId id : lanes) {
    const LaneStats::Lane& lane = stats.lanes[id];
    std::string note = lane.moves ? "" : "  still";
    if (lane.moves && lane.straddles_seam())
      note = fmt::format("  wraps: {:.6g} to {:.6g}", lane.across.least, lane.across.greatest);
    sheet.text += fmt::format("{:<{}} {:>12.6g} {:>12.6g}{}\n", printable(params.path(id)), width,
                              lane.span.least, lane.span.greatest, note);
  }
}

std::string describe_tape(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes) {
  const TapeReader& reader = tape.reader();
  InfoTable sheet;
  sheet.add("tape", reader.name());
  sheet.add("length",
            fmt::format("{:.3f} s, {}", played_length_s(reader), counted(stats.frames, "frame")));
  const LaneStats::Lane& refresh = stats.lanes[param_id("clock.refresh")];
  sheet.add("refresh",
            refresh.moves
                ? fmt::format("{:.4g} to {:.4g} Hz", refresh.span.least, refresh.span.greatest)
                : fmt::format("{:.4g} Hz", (refresh.span.least + refresh.span.greatest) / 2));
  sheet.add("start", fmt::format("{:.3f} s", to_seconds(reader.begin())));
  sheet.add("time code", tape.label() ? as_time_code(reader.stamp() + reader.begin()) : "none");
  sheet.add("reels", std::to_string(reader.reels().size()));
  const bool has_several = reader.reels().size() > 1;
  for (int number = 1; const TapeReader::Reel& reel : reader.reels()) {
    if (has_several) {
      sheet.text += '\n';
      sheet.add(fmt::format("reel {}", number++),
                fmt::format("{}, {:.3f} to {:.3f} s", reel.source.files.front().string(),
                            to_seconds(reel.source.label ? reel.source.label->begin : 0),
                            to_seconds(reel.reader.end())));
    }
    describe_reel(sheet, reel);
  }
  if (has_several) sheet.text += '\n';
  if (stats.notes > 0)
    sheet.add("notes", fmt::format("{}, from key {} to {}", stats.notes, stats.keys.least,
                                   stats.keys.greatest));
  describe_damage(sheet, stats);
  describe_lanes(sheet, tape, stats, lanes);
  return sheet.text;
}

}  // namespace

std::string tape_info(const TapeInfoRequest& request, const JobReporter& reporter) {
  if (request.plot && file_extension(*request.plot) != ".png")
    throw UsageError("cannot write a plot to " + in_quotes(*request.plot), "end its name in .png");
  LaneTable tape(request.tape, request.rig, reporter);
  std::vector<ParamId> lanes = tape.pick(request.lanes);
  std::optional<OutputFile> plot;  // opened first, so that a bad name fails early
  if (request.plot)
    plot.emplace(*request.plot, unless_overwriting(Replace::render, request.overwrite));
  const LaneStats stats = measure_lanes(tape, reporter.part(0, plot ? 0.4 : 1));
  if (lanes.empty()) {
    lanes = stats.moving;
    std::erase_if(lanes, [&](ParamId id) { return tape.params().spec(id).is_note(); });
    if (lanes.empty() && plot) lanes = stats.moving;
  }
  if (plot) {
    plot->write(plot_lanes(tape, stats, lanes, reporter.part(0.4, 1)));
    plot->commit();
  }
  return describe_tape(tape, stats, lanes);
}

CheckResult check_tape_file(const std::string& name) {
  CheckResult result;
  JobReporter reporter;
  reporter.on_warning = [&](const Diagnostic& warning) { result.warnings.push_back(warning); };
  LaneTable tape(name, std::nullopt, reporter);
  const LaneStats stats = measure_lanes(tape, reporter);
  const std::size_t reels = tape.reader().reels().size();
  result.summary =
      fmt::format("a tape of {:.3f} s{} with {}, {} and {}", played_length_s(tape.reader()),
                  reels > 1 ? " on " + counted(reels, "reel") : "",
                  counted(tape.params().bone_names().size(), "bone"),
                  counted(stats.moving.size(), "moving lane"),
                  stats.damaged > 0 ? counted(stats.damaged, "damaged frame") : "no damage");
  return result;
}

}  // namespace animac
