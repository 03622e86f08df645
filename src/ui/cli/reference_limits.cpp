#include <fmt/format.h>

#include "app/inspect/script_jobs.hpp"
#include "app/live/input/vmc_decoder.hpp"
#include "app/tape_tools/write_tape.hpp"
#include "app/video/blender_feed.hpp"
#include "core/base/audio_feed.hpp"
#include "core/control/control.hpp"
#include "core/control/scenes.hpp"
#include "core/engine/animator.hpp"
#include "core/motion/clips/clip.hpp"
#include "core/motion/follower.hpp"
#include "core/motion/live/live_body.hpp"
#include "core/motion/locomotion/learned_gait.hpp"
#include "core/motion/oscillator.hpp"
#include "core/motion/solve/flock.hpp"
#include "core/motion/solve/reach.hpp"
#include "core/motion/solve/spring.hpp"
#include "core/motion/solve/steer.hpp"
#include "core/rig/formula.hpp"
#include "core/rig/line_art.hpp"
#include "core/rig/rig.hpp"
#include "core/scope/routing.hpp"
#include "devices/osc/packet.hpp"
#include "load/adl/curve.hpp"
#include "load/adl/language/lexer.hpp"
#include "load/adl/language/parser.hpp"
#include "load/adl/script.hpp"
#include "load/formats/network_file.hpp"
#include "load/formats/rig/name_table.hpp"
#include "load/formats/show_file.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/markers/c3d_file.hpp"
#include "load/import/markers/solved_clip.hpp"
#include "load/import/model/model.hpp"
#include "load/import/model/scene_file.hpp"
#include "load/program/asset_loader.hpp"
#include "load/text/csv_reader.hpp"
#include "load/text/text_file.hpp"
#include "load/training/training_set.hpp"
#include "screen/screen.hpp"
#include "ui/cli/reference.hpp"

namespace animac {

// A figure that is written out here is private to its reader. `bench/run limits` tries them all.
std::string limits_reference() {
  const auto n = [](auto count) {
    return fmt::to_string(fmt::group_digits(static_cast<std::size_t>(count)));
  };
  const auto mb = [&](std::size_t bytes) { return n(bytes >> 20U); };
  const std::pair<std::string_view, std::string> rows[] = {
      {"Any TOML file", fmt::format("{} MB; brackets 16 deep; 16 dots in a key; 50,000 tables; "
                                    "250,000 values, counting each item of a list; {} scenes",
                                    mb(max_text_bytes), n(max_scenes))},
      {"Its names and targets",
       fmt::format("{} bytes in a name; 512 in a target; 65,536 targets, naming {} values; 1,024 "
                   "targets with `*` in the name; 1,024 names in a list of bones",
                   n(max_name_bytes), n(max_controls))},
      {"A rig's figure",
       fmt::format(
           "{} bones; {} points in a profile; {} warps, {} on one bone; {} tones; {} blends",
           n(max_bones), n(max_profile_points), n(max_warps), n(max_warps_on_bone), n(max_tones),
           n(max_blends))},
      {"Its motion", fmt::format("{} oscillators; {} followers; {} modulators; {} clips; {} looks; "
                                 "{} reaches, of 64 bones each; 20 links in a chain",
                                 n(max_oscillators), n(max_followers), n(max_modulators),
                                 n(max_clips), n(max_reaches), n(max_reaches))},
      {"Its physics", fmt::format("{} springs, moving {} things; {} flocks, of {} birds in all; {} "
                                  "steers, of {} gaits each",
                                  n(max_springs), n(max_sprung), n(max_flocks), n(max_birds),
                                  n(max_steers), n(max_gaits))},
      {"Its effects",
       fmt::format("{}, of which {} echoes; {} bytes in each text of a formula; a "
                   "[cost](effects.md#limits) of {} for all formulas",
                   n(max_effects), n(max_echoes), n(max_formula_bytes), n(max_formula_cost))},
      {"Its parts",
       fmt::format("256 in a file; nested 8 deep; a `count` of 512; 64 files, of {} MB in all",
                   mb(max_text_bytes))},
      {"Its artwork",
       fmt::format("{} different files and texts, in {} MB of memory (a large picture takes 6); {} "
                   "videos, pipes and cameras; 2,000 characters in a text; {} bones under a mesh",
                   n(max_artworks), mb(max_artwork_bytes), n(max_videos), n(LineArt::max_binds))},
      {"A show", fmt::format("{} rigs; a fade of {} s; a length of {} s", n(max_set_list),
                             max_fade_s, max_piece_s)},
      {"A script",
       fmt::format("{} MB, as for its POV-Ray scene; {} segments; {} blocks, nested {} deep; {} "
                   "numbers, names and signs; expressions {} deep",
                   mb(max_text_bytes), n(adl::max_segments), n(adl::max_blocks),
                   n(adl::max_block_depth), n(adl::max_terms), n(adl::max_expression_depth))},
      {"Its contents",
       fmt::format("{} bytes in a name; {} in a string; {} MB of strings, counting each use; "
                   "values up to {:g}; {} POV-Ray frames †",
                   n(adl::max_name_length), n(adl::max_string_length),
                   mb(adl::max_total_string_bytes), adl::max_magnitude, n(max_pov_frames))},
      {"BVH", fmt::format("{} MB; {} joints, counting End Sites", n(max_bvh_megabytes),
                          n(max_bvh_joints))},
      {"A network",
       fmt::format("{} MB; layers {} wide; {} bones for its ground; trained on {} clips, of {} "
                   "minutes in all",
                   n(max_network_megabytes), n(locomotion::max_layer_width), n(max_ground_bones),
                   n(locomotion::max_training_clips), locomotion::max_training_minutes)},
      {"C3D", fmt::format("{} MB; {} points, of which {} are shown; {} frames, after thinning to "
                          "at most {:g} a second",
                          n(markers::max_c3d_megabytes), n(markers::max_c3d_points),
                          n(markers::max_shown_markers), n(markers::max_c3d_frames),
                          markers::max_kept_rate_hz)},
      {"OBJ", "128 MB; 6 million corners of faces and lines"},
      {"SVG",
       "16 MB, unpacked; 100,000 elements, counting copies, nested 128 deep; 256 masks; 4 million "
       "points; "
       "about a million places where a path crosses itself"},
      {"Grease Pencil",
       fmt::format("{} MB; {} frames; {} strokes in view, as long as {} page widths in all, "
                   "counting a held drawing once. A live frame over {} MB is skipped.",
                   n(max_gpla_megabytes), n(max_gpla_frames), n(max_gpla_strokes),
                   n(max_gpla_page_widths), n(max_blender_line_megabytes))},
      {"glTF, VRM, FBX, STL, PLY",
       fmt::format("{} MB with its buffers; {} triangles; {} nodes; {} joints; {} vertices times "
                   "blends; up to {} MB of memory and {} s to decode, less for a small file",
                   n(max_model_megabytes), n(max_model_triangles), n(max_model_nodes),
                   n(max_model_joints), n(max_morph_points), n(max_model_memory_megabytes),
                   max_model_cpu_s)},
      {"PNG, JPEG", "128 MB; 128 million pixels; 32,768 pixels a side"},
      {"CSV",
       fmt::format("{} MB in a line; {} columns; {} lines; the header by line {}; times up to {} s",
                   mb(max_csv_line_bytes), n(max_csv_columns), n(max_csv_lines),
                   n(max_csv_header_line), n(max_time_s))},
      {"A MIDI file", "8 MB to be played; 64 MB in a track of lanes; 1,000 hours"},
      {"Sound", fmt::format("{} channels; rates from 1 to 384 kHz, or to 1.536 MHz for `view`",
                            n(max_inputs))},
      {"A tape",
       fmt::format(
           "256 files, if its tracks are split; {} hours, if made by `tape new` or `tape import` †",
           n(max_built_tape_s / 3600))},
      {"Its lanes",
       "1,024 in a WAV file; 3,072 in a MIDI file; 512 in a plot, which warns and leaves out the "
       "rest"},
      {"OSC",
       fmt::format("bundles {} deep; {} bytes in an address. A packet past these is ignored.",
                   n(max_osc_bundle_depth), n(max_osc_address_bytes))},
      {"VMC",
       fmt::format("{} trackers; a rig's first {} human figures; {} blend names; numbers up to {}",
                   n(max_live_bodies), n(max_live_figures), n(max_face_values),
                   n(max_vmc_distance))},
      {"Flags",
       fmt::format("{} outputs in `--channels`; a `--size` from {} to {}; {} `--seconds` †",
                   n(max_channels), n(min_picture_size), n(max_picture_size), n(max_time_s))},
  };

  std::string section = R"(## Limits

Anything past a limit is refused, with a message that names the limit. An MB is 1,048,576 bytes. The
picture grows coarse well before the limit on bones: `animac check RIG --rate HZ` says when.

| In | At most |
|---|---|
)";
  for (const auto& [place, limits] : rows) section += fmt::format("| {} | {} |\n", place, limits);
  return section + R"(
`bench/run limits [WORD…]` tries each limit, or those with a WORD in their names, in 2 GB of memory. At
the limit, the command must work within 30 s of processor time. One step past it, the command must refuse
within 5 s, except for an SVG's points and the artwork's memory, which show only as files are read. Limits
marked † would fill a disk, so only their refusal is tried. `tests/devices` tries those of OSC.
[performance.md](performance.md) has the costs.
)";
}

}  // namespace animac
