#include <catch2/catch.hpp>
#include <complex>
#include <random>

#include "core/engine/light.hpp"

namespace animac::test {
namespace {

constexpr std::size_t voice_frame = 1000;

Event midi_at(std::int64_t sample, int status, int first, int second) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  return {sample, MidiMessage{byte(status), byte(first), byte(second)}};
}

// The figure at 48 kHz. Its samples have the left loudspeaker in place of the depth.
class Synthesiser {
 public:
  explicit Synthesiser(Program program, bool has_z = true)
      : engine(std::move(program),
               {48000, parse_routing(has_z ? "x,y,audio_left,z" : "x,y,audio_left")}) {}

  Take play(std::size_t samples, const std::vector<Event>& events = {}, std::size_t block = 512) {
    for (const Event& event : events) engine.schedule(event);
    const auto width = static_cast<std::size_t>(engine.channels());
    std::vector<float> out(samples * width);
    for (std::size_t i = 0; i < samples; i += block)
      engine.process(std::span(out).subspan(i * width, std::min(block, samples - i) * width));
    Take take;
    for (std::size_t i = 0; i < out.size(); i += width)
      take.push_back({out[i], out[i + 1], out[i + 2], 0, width > 3 ? out[i + 3] : 1});
    return take;
  }

  // After these events, and three frames.
  std::vector<float> held_after(const std::vector<Event>& events) {
    play(3 * voice_frame, events);
    std::vector<float> keys;
    for (const SoundingNote& note : engine.instance()->latest_frame().sounding()) {
      if (note.is_held) keys.push_back(note.key);
    }
    std::ranges::sort(keys);
    return keys;
  }

  Processor engine;
};

float loudest(std::span<const Sample> take) {
  float peak = 0;
  for (const Sample& sample : take) peak = std::max(peak, std::abs(sample.depth));
  return peak;
}

// The share of a signal's power that is no harmonic of a tone with this many cycles in the take.
double inharmonic_share(std::span<const Sample> take, float Sample::* signal, std::size_t cycles) {
  const auto size = static_cast<double>(take.size());
  double power = 0;
  for (const Sample& sample : take) power += std::pow(sample.*signal, 2) / size;
  double left = power;
  for (std::size_t bin = 0; 2 * bin < take.size(); bin += cycles) {
    const std::complex<double> turn =
        std::polar(1.0, radians(360) * static_cast<double>(bin) / size);
    std::complex<double> sum;
    for (const Sample& sample : take) sum = sum * turn + double{sample.*signal};
    left -= (bin == 0 ? 1 : 2) * std::norm(sum / size);
  }
  return left / power;
}

std::vector<Event> random_notes(unsigned seed, int samples, unsigned longest_gap) {
  std::mt19937 random(seed);
  std::vector<Event> events;
  for (int at = 0; at < samples; at += static_cast<int>(random() % longest_gap)) {
    const auto key = static_cast<int>(21 + 7 * (random() % 13));
    const auto value = static_cast<int>(random() % 128);
    const auto kind = random() % 10;
    events.push_back(kind == 0   ? midi_at(at, 0xb0, 64, value)
                     : kind == 1 ? midi_at(at, 0xe0, 0, value)
                                 : midi_at(at, 0x90, key, kind < 6 ? value : 0));
  }
  return events;
}

TEST_CASE("A pitch is exact, and aliases are 60 dB down", "[voice]") {
  const std::size_t cycles = GENERATE(23U, 209U);  // in a tenth of a second
  Synthesiser synth(figure({{"voice.pitch", 10.0 * static_cast<double>(cycles)}}));
  synth.play(9600);
  const Take take = synth.play(4800);
  for (const auto signal : {&Sample::x, &Sample::y, &Sample::depth})
    CHECK(inharmonic_share(take, signal, cycles) < 1e-6);
  CHECK(inharmonic_share(take, &Sample::y, cycles + 1) > 0.1);
}

TEST_CASE("A note starts on its sample, and rests and blackouts are silent", "[voice]") {
  Synthesiser synth(figure({{"voice.notes", 2}, {"voice.release", 0.01}}));
  const Take take = synth.play(5000, {midi_at(1234, 0x90, 69, 100), midi_at(3000, 0x80, 69, 0)});
  CHECK(std::ranges::find_if(take, &Sample::depth) - take.begin() == 1234);
  CHECK(loudest(take) > 0.01);
  CHECK(loudest(std::span(take).subspan(3000 + 480 + 300)) == 0);

  const Event blackout{1000, ControlCommand{CommandType::blackout}};
  for (const double mode : {0, 1}) {
    Synthesiser other(figure({{"voice.notes", mode}, {"navel.x", 0.5}}));
    const Take lit = other.play(4000, {midi_at(0, 0x90, 60, 127)});
    double sum = 0;
    for (const Sample& sample : lit) sum += sample.depth;
    CHECK(loudest(lit) > 0.01);
    CHECK(std::abs(sum / 4000) < 0.003);
    CHECK(loudest(std::span<const Sample>(other.play(3000, {blackout})).subspan(1600)) == 0);
  }
}

TEST_CASE("Keys obey the pedal, the channel, the wheel, priority and panic", "[voice]") {
  using Keys = std::vector<float>;
  Synthesiser synth(figure({{"voice.notes", 2}, {"voice.channel", 1}, {"voice.bend", 12}}));
  CHECK(synth.held_after(
            {midi_at(1, 0x90, 60, 90), midi_at(2, 0x99, 36, 90), {3, PlayNote{64, 1}}}) ==
        Keys{60, 64});
  CHECK(synth.held_after({midi_at(1, 0xb0, 64, 127), midi_at(2, 0x80, 60, 0),
                          midi_at(3, 0xe0, 0, 0)}) == Keys{48, 52});
  CHECK(synth.held_after({midi_at(1, 0xb0, 121, 0)}) == Keys{64});
  std::vector<Event> run;
  for (int key = 70; key < 80; ++key) run.push_back(midi_at(key, 0x90, key, 90));
  CHECK(synth.held_after(run) == Keys{72, 73, 74, 75, 76, 77, 78, 79});
  synth.engine.offer(figure({{"voice.notes", 1}}), ProgramChangeKind::next_figure);
  CHECK(synth.held_after({}) == Keys{79});
  CHECK(synth.held_after({midi_at(1, 0x80, 79, 0)}) == Keys{78});
  CHECK(synth.held_after({midi_at(1, 0xb0, 123, 0)}).empty());
  CHECK(synth.held_after({midi_at(1, 0x90, 50, 9), {2, NotesOff{0}}}).empty());
  const ParamId mode = param_id("voice.notes");
  CHECK(
      synth.held_after({midi_at(1, 0x90, 50, 9), {2, SetValue{mode, 0}}, {1500, SetValue{mode, 2}}})
          .empty());
}

TEST_CASE("Only a legato note glides, and followers hear the voice", "[voice]") {
  Program program = figure(
      {{"voice.notes", 1}, {"voice.glide", 0.125}, {"voice.sustain", 0.5}, {"voice.decay", 0.01}});
  MemberNames names = program.rig.params().member_names();
  names[spec::Family::follower] = {"envelope", "velocity", "note"};
  Rig rig(names, program.rig.bones());
  for (ParamId id = 0; id < program.rig.rest().size(); ++id)
    rig.set_rest(id, program.rig.rest()[id]);
  for (const ParamId id : rig.params().match("follower.*.*"))
    rig.set_rest(id, rig.params().spec(id).unit == Unit::seconds ? 0 : 1);
  const ParamId x = param_id("navel.x");
  Synthesiser synth({.rig = rig,
                     .followers = {{.targets = {x}, .note_signal = &NoteSignals::envelope},
                                   {.targets = {x + 1}, .note_signal = &NoteSignals::velocity},
                                   {.targets = {x + 2}, .note_signal = &NoteSignals::octaves}}});
  CHECK(synth.held_after({midi_at(0, 0x90, 48, 64)}).at(0) == 48);
  const Values values = synth.engine.instance()->latest_frame().values;
  CHECK(values[x] == Approx(0.5));
  CHECK(values[x + 1] == Approx(64.0 / 127));
  CHECK(values[x + 2] == Approx(-1));
  CHECK(synth.held_after({midi_at(500, 0x90, 60, 64)}).at(0) == Approx(48 + 12 * 1500.0 / 6000));
  CHECK(synth.held_after({midi_at(1, 0xb0, 123, 0), midi_at(1, 0x90, 72, 64)}).at(0) == 72);
}

TEST_CASE("Any playing is the same in any blocks, spares tube and ears, and ends in silence",
          "[voice]") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const bool has_z = seed % 2 == 0;
    const Program program = figure({{"voice.notes", 1 + seed / 2 % 2},
                                    {"voice.chord", seed / 4},
                                    {"voice.attack", seed % 3 * 0.05},
                                    {"voice.release", 0.04},
                                    {"camera.zoom", seed % 5 == 1 ? 0.2 : 1.5},
                                    {"oscillator.sway.depth", 40},
                                    {"oscillator.sway.rate", 3}});
    std::vector<Event> events = random_notes(seed, 12000, seed < 4 ? 150 : 900);
    events.push_back(midi_at(12000, 0xb0, 123, 0));
    const Take take = Synthesiser(program, has_z).play(17000, events);
    CHECK((take == Synthesiser(program, has_z).play(17000, events, 37)));
    CHECK((loudest(take) > 0 && loudest(take) < 0.9));
    CHECK(loudest(std::span(take).last(1000)) == 0);
    double worst = 0;
    for (std::size_t first = 0; first < take.size(); first += voice_frame)
      worst = std::max(worst, worst_square(std::span(take).subspan(first, voice_frame)));
    CHECK(worst <= 0.1);
  }
}

TEST_CASE("A faint note or a very low one makes no spot", "[voice]") {
  for (const bool has_z : {false, true}) {
    for (const Settings& settings :
         {Settings{{"voice.pitch", 1}}, {{"voice.pitch", 220}, {"voice.level", 0.01}}}) {
      Synthesiser synth(figure(settings), has_z);
      double worst = 0;
      for (int frame = 0; frame < 12; ++frame)
        worst = std::max(worst, worst_square(synth.play(voice_frame)));
      CHECK(worst <= 0.1);
    }
  }
}

}  // namespace
}  // namespace animac::test
