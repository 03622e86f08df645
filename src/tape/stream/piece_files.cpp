#include "tape/stream/piece_files.hpp"

#include "media/midi_file.hpp"

namespace animac {
namespace {

std::optional<double> longest_file_s(const ShowFile::Entry& entry) {
  if (!entry.has_files()) return std::nullopt;
  double length_s = entry.sound ? open_sound(*entry.sound)->length_s() : 0;
  if (entry.midi_file) length_s = std::max(length_s, read_midi_file(*entry.midi_file).length_s);
  if (!entry.tape) return length_s;
  const TapeReader tape(find_reels({&*entry.tape, 1}));
  return std::max(length_s, to_seconds(tape.end() - tape.begin()));
}

// It only plays, and carries the song if there is one.
std::unique_ptr<TapeMachine> open_own_tape(const ShowFile::Entry& entry, const Program& program,
                                           const PieceFiles::Setup& setup, MessageQueue& messages) {
  if (!entry.tape) return nullptr;
  const TapeRequest request{.program = {.rig = entry.rig, .tape = {*entry.tape}}};
  const double begin_s = to_seconds(TapeReader(find_reels(request.program.tape)).begin());
  return std::make_unique<TapeMachine>(
      request, program,
      TapeMachine::Setup{.start_s = begin_s + setup.start_s,
                         .sound = entry.sound,
                         .playback_rate_hz = setup.playback_rate_hz},
      messages);
}

}  // namespace

std::optional<double> piece_length_s(const ShowFile::Entry& entry) {
  const std::optional<double> longest_s = longest_file_s(entry);
  return entry.length_s ? entry.length_s : longest_s;
}

PieceFiles::PieceFiles(const ShowFile::Entry& entry, const Program& program, const Setup& setup,
                       MessageQueue& messages)
    : length_s_(longest_file_s(entry)),
      backing_({entry.midi_file, entry.tape ? std::nullopt : entry.sound}),
      machine_(open_own_tape(entry, program, setup, messages)),
      piece_(ports(setup), entry.tempo_bpm.has_value(), setup.rate_hz, setup.start_s) {}

EnginePorts PieceFiles::ports(const Setup& setup) {
  EnginePorts ports = backing_.engine_ports(setup.playback_rate_hz, setup.start_s);
  if (machine_) ports.deck = machine_->add_ports({}).deck;
  return ports;
}

void PieceFiles::prefetch() {
  backing_.prefetch();
  if (machine_) machine_->feed_deck();
}

}  // namespace animac
