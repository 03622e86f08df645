#include "app/live/tape_changes.hpp"

#include "app/files/load_program.hpp"

namespace animac {
namespace {

// Under a tape the overrides follow it, and would hold its last pose for ever. A blackout stays.
void restore_controls(LiveConfig& config, const std::optional<PlayRequest>& before) {
  const std::string blackout = "override beam.blackout";
  ProcessorState::Lists controls = before ? before->state.controls : ProcessorState::Lists{};
  controls.erase(blackout);
  controls.insert(config.play.state.controls.extract(blackout));
  config.play.state.controls = std::move(controls);
  config.keeps_controls = false;
}

}  // namespace

void put_on_tape(LiveConfig& config, const std::string& path,
                 const std::optional<PlayRequest>& before, LiveHost& host) {
  PlayRequest& play = config.play;
  if (play.tape.plays() || play.tape.input) restore_controls(config, before);
  const TapeReader reader(find_reels({&path, 1}));
  const TapeReader::Reel& reel = reader.reels().front();
  const std::optional<TapeLabel>& label = reel.source.label;
  ProgramRequest program = play.tape.program;
  program.tape = {path};
  program.settings.clear();
  program.arm.clear();
  program.still = false;
  ProgramRequest listed = program;
  listed.entry_name.clear();
  listed.time_s = 0;
  LoadedProgram piece;
  if (label && host.programs().status().is_show) load_last_good(listed, true, piece);
  if (label && piece.name == label->name) {
    program = std::move(listed);
  } else if (label && reel.lanes.bones() != host.instance()->program().rig.bone_names()) {
    program = {.maps = program.maps, .tape = program.tape, .last_good = program.last_good};
  }
  play.tape = {.program = std::move(program),
               .record = play.tape.record,
               .standby = play.tape.standby,
               .latency_ms = play.tape.latency_ms};
  // The tape already has the sound and the MIDI, whose files would restart from 0.
  if (reader.sound_tracks() > 0) play.backing.sound.reset();
  if (reader.stamp() != 0) play.backing.midi_file.reset();
}

void take_off_tape(LiveConfig& config, const std::optional<PlayRequest>& before, LiveHost& host) {
  PlayRequest& play = config.play;
  restore_controls(config, before);
  ProgramRequest program = play.tape.program;
  if (before && (program.rig.empty() || program.rig == before->tape.program.rig)) {
    const ProgramRequest& old = before->tape.program;
    if (program.rig.empty()) program.entry_name = old.entry_name;
    if (!program.draft) program.draft = old.draft;
    if (!program.script) program.script = old.script;
    if (program.rig.empty()) program.show_draft = old.show_draft;
    program.rig = old.rig;
    program.settings = old.settings;
  } else if (program.rig.empty() && !program.script) {
    const Provenance made_by = host.instance()->program().provenance;
    const std::filesystem::path rig = made_by.show.empty() ? made_by.rig : made_by.show;
    std::error_code gone;
    program = {.rig = !rig.has_parent_path() || exists(rig, gone) ? rig.string() : "dancer",
               .maps = program.maps,
               .entry_name = program.entry_name};
  }
  program.tape.clear();
  program.arm.clear();

  ShowFile replaced;
  if (before) {
    replaced.sound = before->backing.sound;
    replaced.midi_file = before->backing.midi_file;
  } else {
    LoadedProgram loaded;
    load_last_good(program, true, loaded);
    replaced = loaded.show.value_or(ShowFile{});
  }
  play.backing = with_show(play.backing, replaced);
  play.tape = {
      .program = std::move(program), .record = play.tape.record, .standby = play.tape.standby};
}

}  // namespace animac
