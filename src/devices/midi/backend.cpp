#include "devices/midi/backend.hpp"

#include "devices/midi/jack_midi.hpp"
#include "devices/midi/rt_midi.hpp"

namespace animac {

std::vector<MidiOpener> native_midi_openers() {
  // RtMidi's own choice gives up at the first that throws, so each is tried by name.
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::vector<MidiOpener> openers;
  for (const RtMidi::Api api : apis) {
    if (api == RtMidi::RTMIDI_DUMMY || api == RtMidi::UNIX_JACK) continue;
    openers.emplace_back(std::bind_front(open_rt_midi, api));
  }
  return openers;
}

MidiOpener midi_server_opener() {
#ifdef ANIMAC_HAS_JACK
  return open_jack_midi;
#else
  return {};
#endif
}

std::vector<MidiOpener> midi_openers() {
  std::vector<MidiOpener> openers = native_midi_openers();
  if (MidiOpener server = midi_server_opener()) openers.push_back(std::move(server));
  return openers;
}

}  // namespace animac
