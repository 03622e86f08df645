#include "sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "app/files/disk.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/program/asset_loader.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/tree.hpp"

// cairo loses a little memory for each mask that it writes as SVG.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libcairo.so"; }

namespace animac::fuzz {
namespace {

// A string may itself be an embedded rig, so backslash escapes are rejected too.
bool could_escape(const TomlNode& node) {
  const std::string& text = node.text;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool follows_name = i > 0 && std::isalnum(static_cast<unsigned char>(text[i - 1])) != 0;
    if (text[i] == '\\' || (text[i] == '/' && !follows_name)) return true;
  }
  return text.find("..") != std::string::npos || std::ranges::any_of(node.items, could_escape);
}

bool needs_ffmpeg(const Bone& bone) {
  const ArtworkSpec& artwork = bone.artwork_spec;
  return artwork.camera || (artwork.raster && !artwork.raster.text.ends_with(".png"));
}

}  // namespace

void require(bool holds, std::string_view otherwise) {
  if (holds) return;
  fmt::print(stderr, "FINDING: {}\n", otherwise);
  std::abort();
}

std::string_view take_until(std::string_view& bytes, std::string_view mark) {
  const std::string_view taken = bytes.substr(0, bytes.find(mark));
  bytes.remove_prefix(std::min(taken.size() + mark.size(), bytes.size()));
  return taken;
}

unsigned take_bytes(std::string_view& bytes, unsigned count) {
  unsigned number = 0;
  for (unsigned i = 0; i < count && !bytes.empty(); ++i, bytes.remove_prefix(1))
    number |= unsigned{static_cast<unsigned char>(bytes[0])} << 8 * i;
  return number;
}

const TempDir& sandbox() {
  static const TempDir folder;
  if (static bool is_ready = false; !std::exchange(is_ready, true)) {
    std::filesystem::copy(ANIMAC_FUZZ_PROPS, folder.path());
    std::filesystem::current_path(folder.path());
  }
  return folder;
}

void check_sandboxed(std::string_view toml) {
  if (could_escape(parse_toml(decode_text(toml, "input"), "input")))
    throw Error("this could name a file elsewhere", "");
}

Program load_program_text(std::string_view rig) {
  check_sandboxed(rig);
  TomlFile file(rig, "rig.toml");
  RigFile read = read_rig(file, {sandbox().path(), sandbox().path(), &disk()});
  LoadedProgram loaded{.program = {.rig = std::move(read.rig),
                                   .oscillators = std::move(read.oscillators),
                                   .controls = std::move(read.controls),
                                   .followers = std::move(read.followers),
                                   .scenes = std::move(read.scenes),
                                   .motion = std::move(read.motion),
                                   .name = "rig",
                                   .source = embed_files(file.text(), read.embedded_files)}};
  if (std::ranges::none_of(loaded.program.rig.bones(), needs_ffmpeg))
    load_assets(disk(), loaded, {sandbox().path()});
  return std::move(loaded.program);
}

const Program& puppet() {
  static const Program program = load_program_text(read_file(sandbox() / "puppet.toml"));
  return program;
}

OutputSetup low_rate_output() { return {.rate_hz = min_rate_hz}; }

void play(Processor& engine, int frames) {
  std::vector<float> samples;
  while (frames-- > 0) {
    engine.begin_frame();
    samples.resize(engine.samples_left() * engine.channels());
    engine.process(samples);
    require(std::ranges::all_of(samples, [](float sample) { return std::abs(sample) <= 1; }),
            "a sample is not within ±1");
  }
}

void play(Program program, int frames) {
  Processor engine(std::move(program), low_rate_output());
  play(engine, frames);
}

}  // namespace animac::fuzz
