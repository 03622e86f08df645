#include "app/live/live_config.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/files/load_program.hpp"
#include "app/render/show_times.hpp"
#include "media/midi_file.hpp"
#include "tape/stream/piece_files.hpp"

namespace animac {
namespace {

std::string going_on_without(const Error& error) {
  return fmt::format("{}; the show goes on without it", error.what());
}

// A song or a take may have been on the very hub that took the card with it.
void drop_lost_files(PlayPlan& plan, std::vector<std::string>& warnings) {
  const auto drop_unless = [&](std::optional<std::string>& file, const auto& check) {
    try {
      if (file) check(*file);
    } catch (const Error& error) {
      warnings.push_back(going_on_without(error));
      file.reset();
    }
  };
  drop_unless(plan.backing.sound, [](const std::string& file) { open_sound(file); });
  drop_unless(plan.backing.midi_file, [](const std::string& file) { read_midi_file(file); });
  const auto check_writable = [&](const std::string& file) {
    check_recordable(file, plan.tape.overwrite);
  };
  drop_unless(plan.record_beam, check_writable);
  const bool had_take = plan.tape.record.has_value();
  drop_unless(plan.tape.record, check_writable);
  if (had_take && !plan.tape.record) plan.was_recording = false;
}

// If only the tape knew the rig, the default one plays.
void drop_lost_tape(PlayRequest& play, std::vector<std::string>& warnings) {
  try {
    if (play.tape.plays()) TapeReader(find_reels(play.tape.program.tape)).take_warnings();
  } catch (const Error& error) {
    warnings.push_back(going_on_without(error));
    ProgramRequest program = play.tape.program;
    if (program.rig.empty() && !program.script)
      program = {.rig = "dancer", .maps = program.maps, .last_good = program.last_good};
    program.tape.clear();
    program.arm.clear();
    play.tape = {
        .program = std::move(program), .record = play.tape.record, .standby = play.tape.standby};
  }
}

// For --start in a show that goes on by itself. Unless the show's own files need its time, the
// clock is the piece's, so that its keys are in step with its song.
void start_in_piece(PlayRequest& play, LoadedProgram& first) {
  ProgramRequest& program = play.tape.program;
  std::vector<PieceTimes> times = show_times(program, first);
  double laps_s = 0;
  if (const PieceTimes& last = times.back(); first.show && loops(*first.show) && first.entry == 0 &&
                                             last.entry + 1 == first.entries() && last.end_s > 0)
    laps_s = play.signal.start_s - std::fmod(play.signal.start_s, last.end_s.value_or(0));
  for (PieceTimes& each : times) each.start_s += laps_s;
  while (times.size() > 1 && times.back().start_s > play.signal.start_s) times.pop_back();
  if (times.back().start_s == 0) return;
  const PieceTimes& piece = times.back();
  program.entry = piece.entry;
  program.entry_name = piece.name;
  first = load_program(program);
  if (play.backing.sound || play.backing.midi_file) {
    play.state.timeline["piece"] = {piece.start_s};
  } else {
    play.signal.start_s -= piece.start_s;
  }
}

}  // namespace

LoadedConfig load_config(LiveConfig config, bool is_new_show, const WarningSink& warn) {
  LoadedConfig result;
  PlayRequest& play = config.play;
  if (play.is_resumed) drop_lost_tape(play, result.warnings);
  ProgramRequest& program = play.tape.program;
  program.use_sidecars = true;
  program.time_s = play.signal.start_s;
  load_last_good(program, true, result.first);
  const LoadedProgram& first = result.first;
  warn(first.warnings);
  for (std::size_t entry = 0; is_new_show && entry < first.entries(); ++entry) {
    if (first.show && !play.tape.plays()) piece_length_s(first.show->set_list[entry]);
    if (entry == first.entry) continue;
    ProgramRequest other = program;
    other.entry = entry;
    other.tape.clear();
    const LoadedProgram loaded = load_program(other);
    warn(loaded.warnings);
    program.remember(loaded.texts);
  }

  play.signal.start_s = std::max(play.signal.start_s, first.begin_s);
  if (first.show && is_new_show) {
    warn(first.show->warnings);
    if (first.show->osc_warning && !play.osc) warn({&*first.show->osc_warning, 1});
    if (first.show->vmc_warning && play.vmc.empty()) warn({&*first.show->vmc_warning, 1});
    play = with_show(play, *first.show);
    if (play.signal.start_s > 0 && !play.tape.plays()) start_in_piece(play, result.first);
  }
  if (std::exchange(config.is_virtual, false)) {
    play.device.reset();
    config.ignores_saved = true;
  }
  check_distinct_files({play.tape.record, play.record_beam}, play.backing.sound);
  result.plan = plan_with_last_good(play, config.ignores_saved);
  // Only at the start, or a tracker that has been switched off would come back.
  if (!is_new_show || play.is_resumed || !play.vmc.empty()) result.plan.saved_vmc.clear();
  if (!result.plan.error.empty()) result.warnings.push_back(with_last_good(result.plan.error));
  if (play.is_resumed) drop_lost_files(result.plan, result.warnings);
  warn(result.plan.warnings);
  if (result.plan.routing && !first.show)
    check_sent_values(*result.plan.routing, first.program.rig);
  result.config = std::move(config);
  return result;
}

}  // namespace animac
