#include "show/tape/import.hpp"

#include "formats/map_file.hpp"
#include "formats/setting.hpp"
#include "formats/wording.hpp"
#include "show/load.hpp"
#include "show/shipped.hpp"
#include "show/tape/import_forms.hpp"
#include "show/tape/lanes_form.hpp"

namespace animac {
namespace {

LaneForm form_to_import(const std::string& name) {
  if (const auto form = lane_form_of(name)) return *form;
  const std::string ending = file_ending(name);
  if (ending == ".tsv" || ending == ".txt") return LaneForm::csv;
  if (ending == ".rmi") return LaneForm::midi;
  if (ending == ".flac" || ending == ".aiff" || ending == ".aif") return LaneForm::wav;
  throw UsageError("cannot tell what is in " + in_quotes(name),
                   "name a .csv, .mid or .wav file, or give - for CSV");
}

// The rig that rides in the base, with the user's settings and maps.
LoadedAct act_in_base(const LaneTape& base, const LaneImportRequest& request) {
  const std::string name = request.base.value_or("");
  const std::optional<TapeLabel>& label = base.label();
  if (!label) throw Error({name}, "this tape has lost its rig", "name the rig as well");
  RigFile file = rig_of(*label, name);
  LoadedAct loaded;
  Act& act = loaded.act;
  act.rig = std::move(file.rig);
  act.oscillators = std::move(file.oscillators);
  act.followers = std::move(file.followers);
  act.controls = std::move(file.controls);
  act.scenes = std::move(file.scenes);
  act.name = label->name;
  act.source = label->rig;
  for (const std::string& setting : request.settings) apply_setting(act.rig, setting);
  for (const std::string& path : request.maps) {
    TomlFile text = TomlFile::read(loaded.files.emplace_back(find_map(path)));
    const MapFile map = read_map(text, act.rig);
    act.controls = overlay(std::move(act.controls), map.controls);
    act.scenes.insert(act.scenes.end(), map.scenes.begin(), map.scenes.end());
    loaded.warnings.insert(loaded.warnings.end(), map.warnings.begin(), map.warnings.end());
    file.replaces_default |= map.replaces_default;
  }
  for (Control& control : act.controls) control.layer += controller_layer + 1;
  if (file.replaces_default) return loaded;
  const std::vector<Control> usual = default_controls(act.rig);
  act.controls.insert(act.controls.begin(), usual.begin(), usual.end());
  return loaded;
}

LaneGround ground_for_import(const LaneImportRequest& request, const LaneWatch& watch) {
  LaneGround ground;
  if (request.base) {
    ground.base = std::make_unique<LaneTape>(*request.base, request.rig, watch);
    ground.files = ground.base->files();
    ground.sound = ground.base->reader().sound();
  }
  LoadedAct loaded =
      request.rig
          ? load_act({.rig = *request.rig, .settings = request.settings, .maps = request.maps})
          : act_in_base(*ground.base, request);
  watch.warn_of(loaded.warnings);
  ground.act = std::move(loaded.act);
  ground.files.insert(ground.files.end(), loaded.files.begin(), loaded.files.end());
  ground.files.emplace_back(request.file);

  const Rig& rig = ground.act.rig;
  for (const std::string_view setting : request.settings) {
    for (const ParamId id : rig.params().match(trimmed(setting.substr(0, setting.rfind('='))))) {
      if (id < lane_count(rig.bones().size())) ground.pinned.push_back(id);
    }
  }
  const std::optional<std::string>& sound =
      !request.sound && !ground.sound && loaded.show ? loaded.show->sound : request.sound;
  if (sound) ground.add_sound(*sound);
  return ground;
}

}  // namespace

void import_lanes(const LaneImportRequest& request, const LaneWatch& watch) {
  if (!request.rig && !request.base)
    throw UsageError("RIG is required", "name the rig that the lanes are for, or give --tape");
  const LaneForm form = form_to_import(request.file);
  const LaneGround ground = ground_for_import(request, watch);
  ground.check_output(request.output, request.overwrite);

  const LaneImportJob job{request, ground, ParamTable(ground.act.rig.bone_names(), {})};
  const double read = form == LaneForm::wav ? 0 : 0.2;
  const LaneWatch reading = watch.part(0, read);
  std::unique_ptr<LaneInput> input = form == LaneForm::csv   ? read_lane_csv(job, reading)
                                     : form == LaneForm::wav ? read_lane_wav(job, reading)
                                                             : read_lane_midi(job, reading);
  if (input && !request.maps.empty())
    watch.warn({request.file}, "this names its own lanes", "so --map does nothing");
  if (!input) input = read_played_midi(job, reading);
  lay_tape(ground, *input, request.output, request.overwrite, watch.part(read, 1));
}

}  // namespace animac
