#include "app/inspect/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "app/edit/import/import_rig.hpp"
#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "app/files/shipped_files.hpp"
#include "app/inspect/script_jobs.hpp"
#include "app/tape_tools/info.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "core/beam/beam.hpp"
#include "load/formats/controls/map_file.hpp"
#include "load/formats/network_file.hpp"
#include "load/formats/profile_file.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/formats/setup_file.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/font/outline_font.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/line_file.hpp"
#include "load/import/markers/c3d_file.hpp"
#include "load/import/model/model_art.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/import/picture_file.hpp"
#include "load/program/asset_loader.hpp"
#include "load/program/detail_warnings.hpp"
#include "load/program/network_assets.hpp"
#include "load/resources/file_names.hpp"
#include "load/resources/video_info.hpp"
#include "media/file_kinds.hpp"
#include "media/input_file.hpp"
#include "media/midi_file.hpp"
#include "tape/stream/piece_files.hpp"

namespace animac {
namespace {

std::string controls_in(TomlFile& file) {
  return counted(file.root()["control"].tables().size(), "control");
}

std::optional<Diagnostic> check_bone_count(TomlFile& file, const Rig& rig, double rate_hz) {
  std::size_t bones = 0;  // that take the beam's time
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone)
    bones += stretched_length(rig.rest(), bone) + stretched_r(rig.rest(), bone) > 0 ? 1 : 0;
  if (rig.bones().empty() &&
      std::ranges::count(rig.effects(), EffectKind::formula, &Effect::kind) == 0) {
    return Diagnostic{file.root().place(), "the rig has no bones",
                      "add a [[bone]] to see anything"};
  }
  const float refresh_hz = rig.rest()[param_id("clock.refresh")];
  const std::size_t most = max_skinned_bones(rate_hz, refresh_hz);
  if (bones <= most) return std::nullopt;
  const std::vector<TomlValue> tables = file.root()["bone"].tables();
  return Diagnostic{
      (most < tables.size() ? tables[most] : file.root()).place(),
      fmt::format("{} bones are too many for a sample rate of {} Hz at {} frames a second, so the "
                  "picture will be coarse",
                  bones, rate_hz, refresh_hz),
      fmt::format("keep to {} bones{} or lower clock.refresh", most,
                  rate_hz < max_rate_hz ? ", raise the rate" : "")};
}

CheckResult check_rig(TomlFile& file, const std::filesystem::path& path, double rate_hz) {
  RigFile read = read_rig(file, parts_beside(disk(), path));
  LoadedProgram loaded{.program = {.rig = std::move(read.rig), .motion = std::move(read.motion)},
                       .warnings = std::move(read.warnings)};
  load_assets(disk(), loaded, {path.parent_path()});
  const Rig& rig = loaded.program.rig;
  if (const auto warning = check_bone_count(file, rig, rate_hz))
    loaded.warnings.push_back(*warning);
  std::ranges::copy(detail_warnings(rig, rate_hz), std::back_inserter(loaded.warnings));

  std::string parts = counted(rig.bones().size(), "bone");
  for (const auto& [count, thing] :
       {std::pair(loaded.program.asset_digests.size(), "artwork file"),
        std::pair(rig.warped_bones().size(), "warp"),
        std::pair(rig.params().names(spec::Family::tone).size(), "tone"),
        std::pair(rig.modulators().size(), "modulator"), std::pair(rig.effects().size(), "effect"),
        std::pair(loaded.program.motion.keys.tracks().size(), "keyed value"),
        std::pair(loaded.program.motion.clips.size(), "clip")}) {
    if (count > 0) parts += ", " + counted(count, thing);
  }
  return {fmt::format("a rig with {}, {} and {}", parts,
                      counted(read.oscillators.size(), "oscillator"), controls_in(file)),
          std::move(loaded.warnings)};
}

CheckResult check_artwork(const std::string& name, FileKind kind) {
  if (std::error_code unknown; std::filesystem::is_other(name, unknown))
    throw Error({name}, "this is not a plain file", "name a file on a disk");
  CheckResult result;
  if (is_model_file(name)) {
    const Model model = read_model(disk(), name);
    if (model.animations.empty()) require_mesh(model, name);
    result = {fmt::format("a model with {}, {}, {} and {}",
                          counted(model.mesh.triangles.size(), "triangle"),
                          counted(model.joints.size(), "joint"),
                          counted(model.morphs.size(), "morph target"),
                          counted(model.animations.size(), "animation")),
              model.warnings};
  } else if (kind == FileKind::drawing) {
    const LineArt art = read_line_art(disk(), name, result.warnings);
    result.summary = "line art with " + counted(art.levels.front().ends.size(), "path");
  } else if (markers::is_c3d_file(name)) {
    const markers::Take take = markers::read_c3d(disk(), name, result.warnings);
    result.summary = fmt::format("a take of {} over {:.2f} s", counted(take.columns(), "marker"),
                                 static_cast<double>(take.frames) * take.frame_s);
  } else if (kind == FileKind::capture) {
    const Capture capture = read_bvh(disk(), name, result.warnings);
    result.summary =
        fmt::format("motion capture with {} and {}", counted(capture.joints.size(), "joint"),
                    counted(capture.frames, "frame"));
  } else if (kind == FileKind::film) {
    const LineFilm film = read_gpla(disk(), name, result.warnings);
    result.summary = fmt::format("a Grease Pencil film of {} at {} a second",
                                 counted(film.frames.size(), "frame"), film.rate_hz);
  } else if (kind == FileKind::words) {
    const AssetRef words = read_words(disk(), name);
    text_to_line_art(disk(), words, {}, result.warnings);
    result.summary = "a text of " + counted(count_characters(words.text), "character");
  } else if (kind == FileKind::font) {
    result.summary = "the font " + in_quotes(printable(OutlineFont(disk(), name).family()));
  } else if (kind == FileKind::picture) {
    const Image image = read_picture(disk(), name);
    result.summary = fmt::format("a picture of {} by {}", image.width, image.height);
  } else {
    const VideoSource video = disk().video(VideoSource::Kind::file, name)->source;
    result.summary = fmt::format(
        "a video of {:.2f} s", static_cast<double>(video.length) * video.seconds / video.pictures);
  }
  return result;
}

// Checks every rig, map, song, tape and MIDI file that the show names.
CheckResult check_show(const std::filesystem::path& path) {
  CheckResult result;
  ProgramRequest request{path.string()};
  for (std::size_t entries = 1; request.entry < entries; ++request.entry) {
    const LoadedProgram loaded = load_program(request);
    entries = loaded.entries();
    result.warnings.insert(result.warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
    if (!loaded.show) continue;
    MessageQueue messages;
    const PieceFiles own(*loaded.piece(), loaded.program, {tape_rate_hz}, messages);
    while (auto message = messages.take()) result.warnings.emplace_back().what = message->text;
    if (request.entry > 0) continue;
    std::ranges::copy(loaded.show->warnings, std::back_inserter(result.warnings));
    if (loaded.show->osc_warning) result.warnings.push_back(*loaded.show->osc_warning);
    if (loaded.show->vmc_warning) result.warnings.push_back(*loaded.show->vmc_warning);
    const SavedSetup& setup = loaded.show->setup;
    const OutputSetup output = load_output({.channels = setup.channels, .scope = setup.scope});
    if ((loaded.show->sound || loaded.show->has_songs()) && !loaded.show->monitor &&
        !output.routing.carries_sound()) {
      const SourceLocation place{path.string()};
      result.warnings.push_back({place, "this show gives its sound no output",
                                 "name a monitor, or add sound to its channels"});
    }
    const BackingTracks opens({loaded.show->midi_file, loaded.show->sound});
  }
  result.summary = "a show with " + counted(request.entry, "rig");
  return result;
}

CheckResult check_profile(TomlFile& file) {
  const ScopeProfile profile = read_profile(file).profile;
  CheckResult result{"a scope profile"};
  for (const auto& [name, axis] : {std::pair("x", profile.x), std::pair("y", profile.y)}) {
    if (std::abs(axis.gain) + std::abs(axis.offset) <= 1.001F) continue;
    result.warnings.push_back(
        {file.root()[name].place(),
         fmt::format("gain and offset take {} past the card's full scale, where the picture is "
                     "lost, or with no Z lies along the edge",
                     name),
         "lower the gain, and make it up with the scope's volts/div"});
  }
  return result;
}

FileKind kind_by_keys(TomlFile& file) {
  const auto has_any = [root = file.root()](std::initializer_list<std::string_view> keys) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return root.has(key); });
  };
  if (is_show(file)) return FileKind::show;
  if (has_any({"bone", "oscillator", "follower", "clock", "navel", "camera", "beam", "shade",
               "colour", "warp", "tone", "modulator", "use", "part", "chain", "key", "effect",
               "voice"}))
    return FileKind::rig;
  if (has_any({"control", "scene", "controller", "default_map"})) return FileKind::map;
  if (has_any({"device", "rate", "buffer", "scope", "vmc"})) return FileKind::setup;
  return has_any({"x", "y", "z", "deflection", "card", "channels"}) ? FileKind::profile
                                                                    : FileKind::rig;
}

}  // namespace

std::optional<FileKind> kind_by_extension(const std::string& name) {
  const std::string ending = file_extension(name);
  if (has_tape_extension(name)) return FileKind::tape;
  if (has_midi_extension(name)) return FileKind::midi;
  if (ending == ".adl") return FileKind::script;
  if (ending == ".bvh" || ending == ".c3d") return FileKind::capture;
  if (ending == ".svg" || ending == ".svgz" || is_mesh_file(name)) return FileKind::drawing;
  if (ending == ".png" || ending == ".jpg" || ending == ".jpeg") return FileKind::picture;
  if (ending == ".txt") return FileKind::words;
  if (is_gpla_file(name)) return FileKind::film;
  if (is_font_file(name)) return FileKind::font;
  if (has_video_extension(name)) return FileKind::video;
  return std::nullopt;
}

FileKind kind_of_file(const std::string& name) {
  if (const std::optional<FileKind> kind = kind_by_extension(name)) return *kind;
  TomlFile file = read_toml(find_any(disk(), name));
  return kind_by_keys(file);
}

// The file may be a pipe, which can be read only once.
CheckResult check_file(const std::string& name, double rate_hz) {
  if (kind_by_extension(name) == FileKind::tape) return check_tape_file(name);
  if (kind_by_extension(name) == FileKind::script) return check_script(name);
  if (kind_by_extension(name) == FileKind::midi)
    return {"a MIDI file with " + counted(read_midi_file(name).messages.size(), "message")};
  if (file_extension(name) == network_extension) {
    return {fmt::format("a network that goes at up to {:.1f} m/s",
                        load_network(disk(), name)->network.fastest)};
  }
  if (const std::optional<FileKind> artwork = kind_by_extension(name))
    return check_artwork(name, *artwork);
  if (name.find('+') != std::string::npos && find_scopes(disk(), name).size() > 1) {
    load_output({.scope = name});
    return {"the profiles of a card and a display"};
  }
  const std::filesystem::path path = find_any(disk(), name);
  TomlFile file = read_toml(path);
  const FileKind kind = kind_by_keys(file);
  if (kind == FileKind::show) return check_show(path);
  if (kind == FileKind::setup) {
    read_setup_file(path);
    return {"a saved set-up"};
  }
  if (kind == FileKind::map) {
    check_map(file);
    return {"a map with " + controls_in(file)};
  }
  return kind == FileKind::profile ? check_profile(file) : check_rig(file, path, rate_hz);
}

}  // namespace animac
