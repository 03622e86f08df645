// A show as a timeline: played, rendered, recorded and edited.

#include <complex>
#include <cstring>
#include <numbers>

#include "app/live/input/osc_dispatcher.hpp"
#include "app/live/player.hpp"
#include "app/live/program_manager.hpp"
#include "media/wav_file.hpp"
#include "support/yield_counter.hpp"

namespace animac::test {
namespace {

constexpr const char* set_channels = "x,y,z,sound_left";
constexpr std::size_t set_width = 4;

// Arms that swing, and songs of a second: 1,200 Hz at 48 kHz, and 2,400 Hz at 44.1.
struct SetFolder : TempDir {
  SetFolder() {
    const std::string swing = "[[oscillator]]\ntarget = 'bone.arm.phi'\nrate = 1.3\ndepth = 40\n";
    write("a.toml", one_bone + swing);
    write("b.toml", bones(2) + one_bone + swing + "[clock]\nrefresh = 60\n");
    for (const auto& [name, rate_hz, pitch_hz] :
         {std::tuple("low.wav", 48000, 1200), {"high.wav", 44100, 2400}}) {
      std::vector<float> song(rate_hz);
      for (int i = 0; i < rate_hz; ++i)
        song[i] = static_cast<float>(0.5 * std::sin(2 * std::numbers::pi * pitch_hz * i / rate_hz));
      WavWriter wav(*this / name, {rate_hz, 1, 32}, rate_hz, Replace::render);
      wav.write(song);
      wav.commit();
    }
  }
};

std::vector<float> rendered_set(std::vector<std::string> words) {
  words.insert(words.begin(), "render");
  words.insert(words.end(), {"--rate=48000", "--channels", set_channels, "-o-"});
  const ProcessResult result = run_animac(words);
  INFO(result.err);
  REQUIRE(result.status == 0);
  std::vector<float> samples(result.out.size() / sizeof(float));
  std::memcpy(samples.data(), result.out.data(), result.out.size());
  return samples;
}

// The amplitude of a tone in the sound, over 10 ms about a time.
double tone_at(const std::vector<float>& samples, double pitch_hz, double time_s) {
  const auto first = static_cast<std::size_t>(48000 * time_s) - 240;
  std::complex<double> sum;
  for (std::size_t i = first; i < first + 480; ++i) {
    sum += double{samples.at(i * set_width + 3)} *
           std::polar(1.0, 2 * std::numbers::pi * pitch_hz * static_cast<double>(i) / 48000);
  }
  return std::abs(sum) / 240;
}

// The greatest difference in the picture, or else in the sound, from a time of the first on. The
// second starts at `start_s`.
double set_error(const std::vector<float>& whole, const std::vector<float>& part, double start_s,
                 double from_s, bool in_sound = false) {
  const auto place = [](double time_s) { return set_width * std::lround(48000 * time_s); };
  REQUIRE(whole.size() == place(start_s) + part.size());
  float worst = 0;
  for (std::size_t i = place(from_s); i < whole.size(); ++i) {
    if ((i % set_width == 3) == in_sound)
      worst = std::max(worst, std::abs(whole[i] - part[i - place(start_s)]));
  }
  return worst;
}

// What `play` runs, with the test as all of its threads.
struct LiveSet {
  explicit LiveSet(const std::string& show)
      : engine(load_program({show}).program, {48000, parse_routing(set_channels)}),
        programs({show}, load_program({show}), shared, messages) {
    programs.restart({show}, load_program({show}), {.setup = engine.setup()}, 48000);
  }

  PieceStatus play(double seconds) {
    constexpr std::size_t block = 240;
    for (auto blocks = std::lround(seconds * 48000 / block); blocks > 0; --blocks) {
      programs.update();
      programs.prefetch();
      out.resize(out.size() + block * set_width);
      engine.process(std::span(out).last(block * set_width));
    }
    programs.update();
    return engine.instance()->latest_frame().piece;
  }

  MessageQueue messages;
  Processor engine;
  SharedProcessor shared{engine};
  ProgramManager programs;
  std::vector<float> out;
};

const std::string two_songs = R"(
[[rig]]
file = 'a.toml'
sound = 'low.wav'
length = 0.25
then = 'next'
[[rig]]
file = 'b.toml'
sound = 'high.wav'
fade = 0.5
transition = 'draw'
)";

}  // namespace

TEST_CASE("A piece whose bar comes in mid-fade waits for that fade to end, not for another bar") {
  const SetFolder folder;
  folder.write("c.toml", one_bone);
  // A bar is 2 s. By then the first fade is past its middle, and the second is not.
  const std::string fade = GENERATE("2.5", "5");
  LiveSet live(folder.write("show.toml",
                            "rig = [{file = 'a.toml', length = 0.5, then = 'next'},\n"
                            "{file = 'b.toml', length = 1, then = 'next', fade = " +
                                fade + "},\n{file = 'c.toml', start = 'bar', fade = 0.2}]\n"));
  live.play(1.95);
  CHECK(live.programs.status().name == "b");
  live.play(0.4);
  CHECK(live.programs.status().name == "c");
}

TEST_CASE("In a fade between two meshes, a wide chord's frames are no dearer than a close one's") {
  Program program = load_program({ANIMAC_SOURCE_DIR "/rigs/pip.toml"}).program;
  program.rig.set_rest(param_id("voice.notes"), 2);
  const auto most_work = [&](int interval) {
    YieldCounter counter;
    Processor engine(program, {48000, parse_routing("x,y")});
    engine.set_pacing({Yield(counter)});
    for (int note = 0; note < 6; ++note) engine.schedule({0, PlayNote{40 + interval * note, 1}});
    std::vector<float> quarter_second(24000);
    engine.process(quarter_second);
    engine.offer(engine.make_instance(program, nullptr), ProgramChangeKind::next_figure,
                 {.fade_s = 1});
    engine.process(quarter_second);
    int most = 0;
    for (int frame = 0; frame < 12; ++frame) {
      counter.yields = 0;
      engine.process(std::span(quarter_second).first(2000));
      most = std::max(most, counter.yields);
    }
    REQUIRE(engine.instance()->latest_frame().piece.is_arriving);
    return most;
  };
  // Notes within half an octave share a drawing.
  CHECK(most_work(6) < 1.05 * most_work(1));
}

TEST_CASE("A whole show renders as it plays, and its recording plays back and can be sought in") {
  const SetFolder folder;
  REQUIRE(run_animac({"render", folder / "a.toml", "--seconds=0.5", "--set=camera.roll=30",
                      "--record", folder / "own.wav"})
              .status == 0);
  const std::string show = folder.write("show.toml", two_songs + R"(tempo = 400
length = 0.55
then = 'next'
[[rig]]
file = 'a.toml'
tape = 'own.wav'
length = 0.5
start = 'bar'
fade = 0.2
transition = 'morph'
then = 'next'
[[rig]]
file = 'rose.toml'
midi_file = 'rose.mid'
fade = 0.2
length = 0.4
)");
  for (const std::string name : {"rose.toml", "rose.mid"})
    folder.write(name, read_file(ANIMAC_SOURCE_DIR "/rigs/music/" + name));
  CHECK_THAT(run_animac({"check", show}).out, Catch::Contains("a show with 4 rigs"));

  // The second piece lasts a bar of 0.6 s, and the third half a second.
  const std::vector<float> whole = rendered_set({show, "--record", folder / "take.wav"});
  CHECK(static_cast<double>(whole.size()) / set_width / 48000 == Approx(1.75).margin(0.025));
  CHECK(tone_at(whole, 1200, 0.2) == Approx(0.5).epsilon(0.01));
  CHECK(tone_at(whole, 2400, 0.2) < 0.005);
  for (const double pitch_hz : {1200, 2400})
    CHECK(tone_at(whole, pitch_hz, 0.52) == Approx(0.5 / std::numbers::sqrt2).epsilon(0.05));
  CHECK(tone_at(whole, 2400, 0.8) == Approx(0.5).epsilon(0.01));
  CHECK(tone_at(whole, 2400, 1.15) < 0.005);  // though its file has yet to end

  LiveSet live(show);
  live.play(1.1);
  CHECK(live.engine.instance()->latest_frame().values[param_id("camera.roll")] == 30);
  live.play(0.6);
  CHECK(live.programs.status().name == "rose");
  CHECK(std::equal(live.out.begin(), live.out.end(), whole.begin()));
  CHECK(set_error(whole, rendered_set({show, "--start=0.25", "--cores=2"}), 0.25, 0.25) == 0);

  const std::vector<float> back = rendered_set({"--tape", folder / "take.wav", "--seconds=1.7"});
  CHECK(set_error(live.out, back, 0, 0) == 0);
  for (const double pitch_hz : {1200, 2400})
    CHECK(tone_at(back, pitch_hz, 0.52) == Approx(tone_at(whole, pitch_hz, 0.52)).epsilon(0.01));
  const std::vector<float> sought =
      rendered_set({"--tape", folder / "take.wav", "--start=0.4", "--seconds=1.3"});
  CHECK(set_error(back, sought, 0.4, 0.45) == 0);
}

TEST_CASE(
    "A fade ends as the song before it does, and a set whose last piece goes on starts again") {
  const SetFolder folder;
  const std::string show = folder.write("show.toml", R"(rig = [
    { file = 'a.toml', sound = 'low.wav', fade = 0.25, then = 'next' },
    { file = 'b.toml', sound = 'high.wav', fade = 0.5, then = 'next' }])");
  CHECK(rendered_set({show}).size() == set_width * 60000);  // once round
  LiveSet live(show);
  live.play(2);
  for (const double time_s : {0.76, 1.385}) {
    for (const double pitch_hz : {1200, 2400})
      CHECK(tone_at(live.out, pitch_hz, time_s) == Approx(0.5 / std::numbers::sqrt2).epsilon(0.08));
  }
  CHECK(tone_at(live.out, 1200, 1.6) == Approx(0.5).epsilon(0.01));
  const std::vector<float> whole = rendered_set({show, "--seconds=2.1"});
  CHECK(std::equal(live.out.begin(), live.out.end(), whole.begin()));
}

TEST_CASE("A MIDI file changes the piece on the same frame in play as in render", "[slow]") {
  const SetFolder folder;
  // At 64 ticks a second: program 1 after 0.75 s, and program 0 at 1.5 s. That leaves a busy
  // machine time to load each piece.
  using namespace std::string_literals;
  folder.write("cues.mid",
               "MThd\0\0\0\6\0\0\0\1\0\x20MTrk\0\0\0\x0a\x30\xc0\1\x30\xc0\0\0\xff\x2f\0"s);
  const std::string show = folder.write("show.toml", R"(midi_file = 'cues.mid'
    control = [{ program = true, action = 'rig' }]
    rig = [{ file = 'a.toml', sound = 'low.wav' }, { file = 'b.toml', sound = 'high.wav' }])");
  REQUIRE(run_animac({"play", show, "--virtual", "--headless", "--seconds=1.75", "--rate=48000",
                      "--channels", set_channels, "--record-beam", folder / "beam.wav"})
              .status == 0);
  std::vector<float> beam(set_width * 81600);
  REQUIRE(WavReader(folder / "beam.wav").read(beam) == 81600);
  const std::vector<float> whole = rendered_set({show, "--seconds=1.75"});
  CHECK(std::equal(beam.begin(), beam.end(), whole.begin()));
  for (const auto& [pitch_hz, time_s] :
       {std::pair(1200, 0.743), {2400, 0.762}, {2400, 1.493}, {1200, 1.512}})
    CHECK(tone_at(whole, pitch_hz, time_s) == Approx(0.5).epsilon(0.02));
  CHECK(set_error(whole, rendered_set({show, "--start=0.8", "--seconds=0.95"}), 0.8, 0.8) == 0);
}

TEST_CASE("A piece's time starts with it, on tape too, and a take says if it has lost a fade") {
  const SetFolder folder;
  folder.write("timed.toml",
               "[[effect]]\nkind = 'formula'\nx = 'time + 0.2 * cos(tau * phase)'\n"
               "y = '0.2 * sin(tau * phase)'\n");
  const std::string show = folder.write("show.toml", R"(rig = [
    { file = 'a.toml', length = 0.25, then = 'next' },
    { file = 'timed.toml', length = 0.25, fade = 0.1, then = 'next' },
    { file = 'a.toml', length = 0.25, fade = 0.2 }])");
  const std::vector<float> whole = rendered_set({show, "--record", folder / "take.wav"});
  CHECK(whole[set_width * 21250] == Approx(9 / 48.0).margin(0.005));  // its tenth frame
  const std::vector<std::string> play_take{"--tape", folder / "take.wav", "--seconds=0.75"};
  CHECK(set_error(whole, rendered_set(play_take), 0, 0) < 1e-5);

  const auto info = [&] { return run_animac({"tape", "info", folder / "take.wav"}); };
  CHECK_THAT(info().out, Catch::Contains("by cross from timed"));
  CHECK(info().err.empty());
  std::filesystem::remove(folder / "take-2.leaving.wav");
  CHECK_THAT(info().err, Catch::Contains("a cut without take-2.leaving.wav"));
  CHECK(set_error(whole, rendered_set(play_take), 0, 0.4) < 1e-5);

  // The reels of that render do not pass for those of the next.
  rendered_set({show, "--record", folder / "take.wav", "--overwrite"});
  CHECK(set_error(whole, rendered_set(play_take), 0, 0) < 1e-5);
}

TEST_CASE("The play command gives the samples of render, through a change of piece and song") {
  const SetFolder folder;
  const std::string show = folder.write("show.toml", two_songs);
  const ProcessResult played =
      run_animac({"play", show, "--virtual", "--headless", "--seconds=0.85", "--rate=48000",
                  "--channels", set_channels, "--record-beam", folder / "beam.wav"});
  REQUIRE(played.status == 0);
  std::vector<float> beam(set_width * 38400);
  REQUIRE(WavReader(folder / "beam.wav").read(beam) == 38400);
  const std::vector<float> whole = rendered_set({show});
  CHECK(whole.size() == set_width * 60000);
  CHECK(std::equal(beam.begin(), beam.end(), whole.begin()));
}

TEST_CASE("A set list that is reordered or edited keeps its piece playing, and its song") {
  const SetFolder folder;
  const std::string low = "[[rig]]\nfile = 'a.toml'\nsound = 'low.wav'\n";
  const std::string high = "[[rig]]\nfile = 'a.toml'\nsound = 'high.wav'\n";
  const std::string other = "[[rig]]\nfile = 'b.toml'\nstart = 'fader'\n";
  LiveSet steady(folder.write("steady.toml", low)), live(folder.write("show.toml", low + high));
  const std::vector<std::pair<std::string, unsigned>> edits{
      {high + low, 1U}, {high + low + "fade = 1\n", 1U}, {low + other + high, 0U}};
  for (const auto& [list, entry] : edits) {
    folder.write("show.toml", list);
    live.programs.reload();
    live.play(0.1);
    CHECK(live.programs.status().entry == entry);
  }
  steady.play(0.3);
  CHECK(live.out == steady.out);
  const ProgramStatus status = live.programs.status();
  CHECK(status.names == std::vector<std::string>{"a", "b", "a-2"});
  CHECK((status.cued == 1U && status.length_s == 1.0));
}

TEST_CASE("A fader over OSC brings a piece in, and takes it out again with the old song unbroken") {
  const SetFolder folder;
  const std::string low = "[[rig]]\nfile = 'a.toml'\nsound = 'low.wav'\n";
  const std::string by_hand = "[[rig]]\nfile = 'b.toml'\nsound = 'high.wav'\nstart = 'fader'\n";
  LiveSet steady(folder.write("steady.toml", low)), live(folder.write("show.toml", low + by_hand));
  OscDispatcher osc(live.shared, false);
  const auto after_fader = [&](double position) {
    const OscArgument argument = position;
    REQUIRE(osc.receive({"/rig/fader", {&argument, 1}}));
    return live.play(0.35);
  };
  live.play(0.05);
  CHECK(after_fader(0.5).progress == Approx(0.5));
  CHECK(live.programs.status().name == "b");
  live.programs.reload();
  CHECK_FALSE(after_fader(0).is_arriving);
  CHECK(live.programs.status().name == "a");
  CHECK(live.programs.status().cued == 1U);
  live.play(0.2);
  steady.play(0.95);
  CHECK(set_error(steady.out, live.out, 0, 0.85, true) < 1e-3);

  // The first press cues it, and the second starts it.
  for (const char* name : {"a", "b"}) {
    live.programs.handle_command({CommandType::next_rig});
    CHECK(live.programs.status().name == name);
  }
}

TEST_CASE("A show opens no port to the network, and check finds the faults of every piece") {
  const SetFolder folder;
  const auto osc_of = [&](const std::string& place) {
    const std::string text = "osc = '" + place + "'\n[[rig]]\nfile = 'a.toml'\n";
    return load_program({folder.write("show.toml", text)}).show.value_or(ShowFile{}).osc;
  };
  CHECK(osc_of("127.0.0.1:9000") == "127.0.0.1:9000");
  CHECK(osc_of("0.0.0.0:9000") == "9000");
  CHECK_THAT(run_animac({"check", folder / "show.toml"}).err,
             Catch::Contains("--osc 0.0.0.0:9000"));

  for (const auto& [line, error] : {std::pair("sound = 'gone.wav'", "gone.wav"),
                                    {"tape = 'low.wav'", "low.wav"},
                                    {"transition = 'crosss'", "show.toml:5:14"},
                                    {"fade = -1", "show.toml:5:8"}}) {
    const std::string list = "[[rig]]\nfile = 'a.toml'\n[[rig]]\nfile = 'b.toml'\n";
    const ProcessResult result = run_animac({"check", folder.write("show.toml", list + line)});
    CHECK(result.status == 1);
    CHECK_THAT(result.err, Catch::Contains(error));
  }
}

}  // namespace animac::test
