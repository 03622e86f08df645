#include "devices/midi/backend.hpp"

#include "devices/midi/jack_midi.hpp"
#include "devices/midi/rt_midi.hpp"

namespace animac {

std::vector<MidiBackendFactory> native_midi_factories() {
  // RtMidi's automatic choice stops at the first API that throws, so each is tried explicitly.
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::vector<MidiBackendFactory> factories;
  for (const RtMidi::Api api : apis) {
    if (api == RtMidi::RTMIDI_DUMMY || api == RtMidi::UNIX_JACK) continue;
    factories.emplace_back(std::bind_front(open_rt_midi, api));
  }
  return factories;
}

MidiBackendFactory jack_midi_factory() {
#ifdef ANIMAC_HAS_JACK
  return open_jack_midi;
#else
  return {};
#endif
}

std::vector<MidiBackendFactory> midi_factories() {
  std::vector<MidiBackendFactory> factories = native_midi_factories();
  if (MidiBackendFactory server = jack_midi_factory()) factories.push_back(std::move(server));
  return factories;
}

}  // namespace animac
