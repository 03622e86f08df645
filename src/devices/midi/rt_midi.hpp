#pragma once

#include <RtMidi.h>

#include "devices/midi/backend.hpp"

namespace animac {

// One of RtMidi's systems, or null if it does not work here.
std::unique_ptr<MidiSystem> open_rt_midi(RtMidi::Api api, const std::string& client,
                                         MidiSystem::Hear hear);

}  // namespace animac
