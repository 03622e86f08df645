#pragma once

#include "app/edit/movers.hpp"
#include "app/edit/rig_document.hpp"

namespace animac {

// What a follower follows. The last three are of the voice's notes.
enum class FollowerSource { level, bass, middle, treble, hits, envelope, velocity, pitch };
inline constexpr auto follower_source_words = std::to_array<std::string_view>(
    {"level", "bass", "middle", "treble", "hits", "envelope", "velocity", "pitch"});

// Empty for a band of the user's own.
std::optional<FollowerSource> source_of(const Follower& follower);

// Whether an oscillator or a follower, or a spring, has any effect on such a parameter.
bool can_modulate(const ParamSpec& row);
bool can_spring(const ParamSpec& row);

// Each of these adds a mover with settings that suit what it moves, and returns the mover's path.
// `playing` is the same rig with its artwork, which tells how much room a limb has. All throw
// Error.

std::string add_oscillator(RigEditor& text, const Program& playing, const std::string& target);
std::string add_follower(RigEditor& text, const Program& playing, const std::string& target,
                         FollowerSource source);
std::string add_spring(RigEditor& text, const std::string& target);
// The bone and all that hangs from it trail behind.
std::string add_limb_spring(RigEditor& text, std::size_t bone);
// For the limb that the bone is in. An oscillator takes its end round in a circle.
std::string add_reach(RigEditor& text, std::size_t bone);
// `text` is that of `document`. The clip takes over from any others. `animation` is one of a
// model's, or empty.
std::string add_clip(RigEditor& text, const RigDocument& document,
                     const std::filesystem::path& file, const std::string& animation);

// The names of a model's animations; none for any other file. Throws Error.
std::vector<std::string> animations_in(const std::filesystem::path& file);

void set_follower_source(RigEditor& text, std::size_t follower, FollowerSource source);
// Has an oscillator count beats, or seconds, at about the speed that it has at this tempo.
void set_follows_tempo(RigEditor& text, std::size_t oscillator, bool follows, double bpm);

}  // namespace animac
