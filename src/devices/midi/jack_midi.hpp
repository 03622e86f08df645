#pragma once

#include "devices/midi/backend.hpp"

namespace animac {

// JACK's MIDI as one client, or null if no server runs.
//
// Not through RtMidi, which gives each port a client, so that animac:in and animac:out cannot both
// have their names. Nor can it tell that a connection has broken or that the server has died.
std::unique_ptr<MidiBackend> open_jack_midi(const std::string& client,
                                            MidiBackend::ReceiveCallback receive);

}  // namespace animac
