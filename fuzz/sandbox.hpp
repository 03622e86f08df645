#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/engine/processor.hpp"
#include "support/temp_dir.hpp"

// What the targets share.
namespace animac::fuzz {

using test::read_file;
using test::TempDir;

// Aborts, reporting a finding, unless `holds`.
void require(bool holds, std::string_view otherwise);

// Consumes up to and including `mark`, and returns what came before it.
std::string_view take_until(std::string_view& bytes, std::string_view mark);
// Consumes a little-endian number of `count` bytes. Missing bytes are 0.
unsigned take_bytes(std::string_view& bytes, unsigned count);

// The working folder from the first call on, and the only one that an input can reach. It has
// puppet.toml, and a small file of each kind that a rig may name.
const TempDir& sandbox();
// Throws Error if a string in the TOML could be a path out of that folder.
void check_sandboxed(std::string_view toml);

// Loads a rig and its assets, skipping the assets if they would start ffmpeg. Throws Error.
Program load_program_text(std::string_view rig);
// A small rig with one of most things, and a control of every kind.
const Program& puppet();

// Uses the lowest rate, since drawing costs time per sample.
OutputSetup low_rate_output();
// Requires that every sample of the next frames is within ±1.
void play(Processor& engine, int frames);
void play(Program program, int frames = 2);

}  // namespace animac::fuzz
