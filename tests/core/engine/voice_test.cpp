#include <catch2/catch.hpp>
#include <complex>
#include <random>

#include "core/beam/effects/effects_fixture.hpp"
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

// A rig with no bones, on which a note is a sine.
Program sine_voice(const std::string& voice, const std::string& effects = "") {
  return {rig_from("[voice]\nnotes = 'poly'\n" + voice + "\n" + circle() + effects).rig};
}

double amplitude_at(std::span<const Sample> take, float Sample::* signal, double hertz) {
  const std::complex<double> turn = std::polar(1.0, radians(360) * hertz / 48000);
  std::complex<double> sum;
  for (const Sample& sample : take) sum = sum * turn + double{sample.*signal};
  return 2 * std::abs(sum) / static_cast<double>(take.size());
}

// Takes a steady sine out of X and Y, exactly. Other tones stay where they are.
Take without_sine(const Take& take, double hertz) {
  constexpr std::size_t lag = 50;
  const auto weight = static_cast<float>(2 * std::cos(radians(360) * hertz * lag / 48000));
  Take rest(take.begin() + 2 * lag, take.end());
  for (std::size_t i = 0; i < rest.size(); ++i) {
    for (const auto axis : {&Sample::x, &Sample::y})
      rest[i].*axis += take[i].*axis - weight * take[i + lag].*axis;
  }
  return rest;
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

TEST_CASE("With no Z, a rest or a faint note adds only a sine below hearing to X and Y",
          "[voice]") {
  constexpr double circle_hz = 15.75;
  const Take rest = Synthesiser(figure({{"voice.notes", 2}}), false).play(6400);
  CHECK(std::ranges::max(rest, {}, &Sample::x).x == Approx(0.25).margin(0.02));
  CHECK(std::ranges::max(without_sine(rest, circle_hz), {}, &Sample::x).x < 1e-5);

  Synthesiser faint(figure({{"voice.pitch", 230}, {"voice.level", 0.02}}), false);
  faint.play(19200);
  CHECK(inharmonic_share(without_sine(faint.play(4900), circle_hz), &Sample::y, 23) < 1e-6);
}

TEST_CASE("With no Z, fading puts no resting track into a note or the loudspeakers", "[voice]") {
  for (const double pitch_hz : {0, 110}) {
    const auto play = [&](double brightness) {
      Synthesiser synth(
          figure(
              {{"voice.pitch", pitch_hz}, {"beam.brightness", brightness}, {"camera.zoom", 1.5}}),
          false);
      synth.play(14400);
      return synth.play(2000);
    };
    const Take full = play(1), dim = play(0.5);
    const auto signal = pitch_hz > 0 ? &Sample::y : &Sample::depth;
    const float size = pitch_hz > 0 ? 0.5F : 1;
    float worst = 0;
    for (std::size_t i = 0; i < full.size(); ++i)
      worst = std::max(worst, std::abs(dim[i].*signal - size * full[i].*signal));
    CHECK(worst < 1e-4);
    CHECK((loudest(full) > 0.05 && dim != full));
  }
}

TEST_CASE("An echo repeats a note on its samples, each time fainter, until a panic", "[voice]") {
  const Program program = sine_voice(
      "release = 0.01", effect("echo", "count = 2\ndelay = 0.125\ndecay = 0.5\nsize = 0"));
  std::vector<Event> events{midi_at(123, 0x90, 69, 127), midi_at(3000, 0x80, 69, 0)};
  const Take take = Synthesiser(program).play(22000, events);
  for (const auto& [repeat, level] : {std::pair(0, 1.0), {1, 0.5}, {2, 0.25}, {3, 0.0}}) {
    const auto part = std::span(take).subspan(std::size_t{6000} * repeat, 4000);
    CHECK(std::ranges::find_if(part, &Sample::depth) - part.begin() == (level > 0 ? 123 : 4000));
    CHECK(amplitude_at(part.subspan(1000, 1200), &Sample::depth, 440) ==
          Approx(0.25 * level).margin(0.002));
  }
  events.push_back(midi_at(4000, 0xb0, 120, 0));
  const Take stopped = Synthesiser(program).play(8000, events);
  CHECK(loudest(std::span(stopped).last(3000)) == 0);
}

TEST_CASE("A chord shown apart buzzes an octave below its lowest note", "[voice]") {
  Synthesiser synth(sine_voice("chord = 'apart'"), false);
  synth.play(4800, {midi_at(0, 0x90, 57, 127), midi_at(0, 0x90, 66, 127)});
  // The places are 0.5 to each side, and a square wave's fundamental is 4 / pi of that at most.
  CHECK(amplitude_at(synth.play(24000), &Sample::x, 110) > 0.5);
}

TEST_CASE("A dense chord is turned down without ticks", "[voice]") {
  Synthesiser synth(sine_voice(""));
  std::vector<Event> chord;
  for (const int key : {45, 52, 57, 61, 64, 68, 71, 76})
    chord.push_back(midi_at(0, 0x90, key, 127));
  synth.play(2400, chord);
  const Take take = synth.play(24000);
  float sharpest = 0;
  for (std::size_t i = 3; i < take.size(); ++i) {
    const float jerk =
        take[i].depth - 3 * (take[i - 1].depth - take[i - 2].depth) - take[i - 3].depth;
    sharpest = std::max(sharpest, std::abs(jerk));
  }
  CHECK(loudest(take) > 0.5);
  CHECK(sharpest < std::pow(radians(360) * 660 / 48000, 3));  // a full-scale sine at the top note
}

TEST_CASE("Every note of a wide chord is whole at once, though only some are drawn", "[voice]") {
  const std::array octaves{45, 57, 69, 81, 93, 105};
  for (const bool rises : {true, false}) {
    Synthesiser chord(sine_voice("attack = 0.001\nsustain = 1\nlevel = 0.1"));
    std::vector<Event> keys;
    keys.reserve(octaves.size());
    for (const int key : octaves) keys.push_back(midi_at(0, 0x90, rises ? key : 150 - key, 127));
    chord.play(900, keys);                                          // past the attack
    const Take first = chord.play(4800), later = chord.play(4800);  // whole cycles of each
    float worst = 0;
    for (std::size_t i = 0; i < first.size(); ++i)
      worst = std::max(worst, std::abs(first[i].depth - later[i].depth));
    CHECK(worst < 0.05 * amplitude_at(later, &Sample::depth, 110));
  }
}

TEST_CASE("A sudden change of pose has arrived after two frames", "[voice]") {
  Synthesiser synth(figure({{"voice.pitch", 240}}));
  synth.play(5 * voice_frame);
  synth.play(2 * voice_frame, {{0, SetValue{param_id("bone.*.phi", 1), -60}}});
  const Take soon = synth.play(200), later = synth.play(4200);
  for (std::size_t i = 0; i < soon.size(); i += 40)
    CHECK(soon[i].x == Approx(later[4000 + i].x).margin(1e-4));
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
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    const bool has_z = seed % 2 == 0;
    const Program echoed = sine_voice("release = 0.01", effect("echo", "count = 1\ndelay = 0.03"));
    const Program program = seed >= 8 ? echoed
                                      : figure({{"voice.notes", 1 + seed / 2 % 2},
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
