// The questions, and what is saved.

#include "app/calibrate/calibration.hpp"

#include <catch2/catch.hpp>
#include <cstdlib>

#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "app/playback/saved_setup.hpp"
#include "core/engine/engine_fixture.hpp"
#include "load/formats/profile_file.hpp"
#include "media/input_file.hpp"
#include "support/process.hpp"

using namespace animac;
using Catch::Contains;
using enum CalibrationKey;

namespace {

ProfileFile read_profile_file(const std::filesystem::path& path) {
  TomlFile toml = read_toml(path);
  return read_profile(toml);
}

using Step = OutputWizard::Step;

void press(auto& dialogue, std::initializer_list<CalibrationKey> presses) {
  for (const CalibrationKey one : presses) dialogue.press(one);
}

OutputWizard make_wizard(const PlayRequest& given = {}, const SavedSetup& saved = {}) {
  const auto rates = [](const AudioDevice& device, int) {
    return device.outputs > 2 ? std::vector{48000, 96000} : std::vector{44100};
  };
  return {{{"Laptop (hw:0,0)", "ALSA", 2}, {"ES-9 (hw:2,0)", "ALSA", 16}, {"Buzzer", "ALSA", 1}},
          rates,
          given,
          saved};
}

// Gives this process an empty folder of settings.
struct ConfigDir {
  ConfigDir() { setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1); }

  std::string read(const std::string& name) const {
    return test::read_file(folder / ("animac/" + name));
  }

  test::TempDir folder;
};

void go_to(Calibration& calibration, const std::string& title) {
  for (int page = 0; page < 20; ++page) {
    if (calibration.page().title.ends_with(title)) return;
    calibration.press(accept);
  }
  FAIL("no page is called " << title);
}

// Calibrates the virtual scope, with these presses on the page for size.
void calibrate(std::initializer_list<CalibrationKey> presses, CalibrateRequest request = {}) {
  request.virtual_only = true;
  Calibration calibration(request);
  go_to(calibration, "Size");
  press(calibration, presses);
  go_to(calibration, "Saved");
  calibration.press(accept);
  CHECK_FALSE(calibration.running());
  calibration.finish();
}

PlayPlan saved_plan() { return plan_play({}, load_saved_setup()); }

}  // namespace

TEST_CASE("Calibration asks for the card, its outputs and its rate", "[calibrate]") {
  OutputWizard asked = make_wizard();
  press(asked, {down, accept, right, right, right, down, down, right, right, accept});
  CHECK(asked.page().choices == std::vector<std::string>{"96000 Hz", "48000 Hz"});
  press(asked, {down, accept});
  CHECK(asked.step() == Step::ready);
  asked.press(accept);
  CHECK(asked.step() == Step::done);
  CHECK(to_string(asked.output().routing) == "-,y,-,x,z");
  CHECK(asked.output_target().rate_hz == 48000);
  CHECK(asked.stable_device_name() != "ES-9 (hw:2,0)");  // the 2 changes from day to day
  CHECK_THAT(asked.stable_device_name().value_or(""), Contains("ES-9"));
}

TEST_CASE("A card with two outputs has no Z, and its only rate is not asked for", "[calibrate]") {
  OutputWizard asked = make_wizard();
  press(asked, {accept, accept});
  CHECK(asked.step() == Step::ready);
  CHECK(to_string(asked.output().routing) == "x,y");
  asked.press(back);
  CHECK(asked.step() == Step::outputs);
}

TEST_CASE("An answer that cannot work is refused, with the reason", "[calibrate]") {
  OutputWizard asked = make_wizard();
  press(asked, {down, down, accept});
  CHECK(asked.step() == Step::device);
  CHECK_THAT(asked.page().notice, Contains("only one output"));
  press(asked, {up, accept, right, accept});
  CHECK(asked.step() == Step::outputs);
  CHECK_THAT(asked.page().notice, Contains("share an output"));
}

TEST_CASE("Flags answer the questions, but never the last before the signal", "[calibrate]") {
  const auto given = [](int rate_hz, const char* channels) {
    return make_wizard({.signal = {rate_hz, channels}, .device = "es-9"});
  };
  CHECK(given(48000, "x=9,y=10,z=11,sync=12").step() == Step::ready);
  CHECK_THROWS_WITH(given(44100, "x,y"), Contains("does not run at 44100"));
  CHECK_THROWS_WITH(given(48000, "x=16,y=17"), Contains("has 16 outputs"));
  CHECK_THROWS_WITH(given(48000, "x,z"), Contains("both x and y"));
  CHECK_THROWS_WITH(make_wizard({.device = "MOTU"}), Contains("no sound card"));
}

TEST_CASE("The saved set-up gives the first answers, for its own card only", "[calibrate]") {
  const SavedSetup saved{"ES-9", 48000, 256, "x=9,y=10,z=11,sync=12", "vectrex"};
  OutputWizard same = make_wizard({}, saved);
  press(same, {accept, accept, accept});
  CHECK(to_string(same.output().routing) == "x=9,y=10,z=11,sync=12");
  CHECK(same.output_target().rate_hz == 48000);
  CHECK(same.output_target().buffer_frames == 256);
  CHECK(same.output().profile.z.volts == 4.5F);

  OutputWizard other = make_wizard({}, saved);
  press(other, {up, accept, accept});
  CHECK(other.output().profile == ScopeProfile{});
}

TEST_CASE("play uses what calibration saved", "[calibrate]") {
  const ConfigDir home;
  calibrate({left, left}, {.play = {.signal = {96000, "y,x,-,z"}}});
  const PlayPlan plan = saved_plan();
  CHECK(plan.profile == ScopeProfile{.x = {0.95F}});
  CHECK(plan.routing == parse_routing("y,x,-,z"));
  CHECK(plan.rate_hz == 96000);
}

TEST_CASE("If Z does not blank, the route without Z is saved", "[calibrate]") {
  const ConfigDir home;
  Calibration calibration({.virtual_only = true});
  go_to(calibration, "Blanking");
  press(calibration, {down, down, accept, down, down, accept});
  go_to(calibration, "Saved");
  CHECK(saved_plan().routing == parse_routing("x,y"));
}

TEST_CASE("Calibrating again starts from the last profile, and keeps its file", "[calibrate]") {
  const ConfigDir home;
  calibrate({left});
  const std::string profile = home.read("scope-1.toml");
  const std::string setup = home.read("setup.toml");
  calibrate({down});
  CHECK(saved_plan().profile == ScopeProfile{.x = {0.975F}, .y = {0.975F}});
  CHECK(home.read("scope-1.toml") == profile);
  CHECK(home.read("setup.old.toml") == setup);
  calibrate({}, {.fresh = true});
  CHECK(saved_plan().profile == ScopeProfile{});
}

TEST_CASE("Practice does not displace a real scope's set-up", "[calibrate]") {
  const ConfigDir home;
  save_setup({.device = "ES-9"});
  calibrate({left});
  CHECK(load_saved_setup() == SavedSetup{.device = "ES-9"});
  CHECK_THAT(home.read("scope-1.toml"), Contains("gain = 0.975"));
}

TEST_CASE("A broken set-up does not prevent making a new one", "[calibrate]") {
  const ConfigDir home;
  const std::string broken = GENERATE("rate = \"fast\"\n", "scope = \"gone.toml\"\n");
  home.folder.write("animac/setup.toml", broken);
  CHECK_THAT(Calibration({.virtual_only = true}).page().notice, Contains("Starting afresh"));
  calibrate({left});
  CHECK(saved_plan().profile.x.gain == 0.975F);
  CHECK(home.read("setup.old.toml") == broken);
}

TEST_CASE("A named file is replaced only with --overwrite", "[calibrate]") {
  const ConfigDir home;
  const std::string path = home.folder.write("mine.toml", "format = 1\n");
  CHECK_THROWS_WITH(calibrate({left}, {.output = path}), Contains("--overwrite"));
  CHECK(test::read_file(path) == "format = 1\n");
  calibrate({left}, {.output = path, .overwrite = true});
  CHECK(read_profile_file(path).profile.x.gain == 0.975F);
  CHECK(load_saved_setup().scope == path);
}

TEST_CASE("A failure to save loses no work, and quitting asks first", "[calibrate]") {
  const ConfigDir home;
  const std::string obstacle = home.folder.write("animac", "not a folder");
  Calibration calibration({.virtual_only = true});
  go_to(calibration, "Size");
  press(calibration, {left, accept, accept});
  CHECK(calibration.page().title == "Save");
  CHECK_FALSE(calibration.page().notice.empty());

  calibration.press(quit);
  CHECK(calibration.running());
  calibration.press(back);
  std::filesystem::remove(obstacle);
  calibration.press(accept);
  CHECK(saved_plan().profile.x.gain == 0.975F);
}

TEST_CASE("Patterns play only from the last question on", "[calibrate]") {
  const ConfigDir home;
  Calibration calibration({.virtual_only = true});
  go_to(calibration, "Before the signal starts");
  CHECK_FALSE(calibration.has_picture());
  calibration.press(accept);
  CHECK(test::eventually([&] { return !calibration.take_samples().empty(); }));
  calibration.press(back);
  CHECK_FALSE(calibration.has_picture());
  calibration.press(quit);
  CHECK_FALSE(calibration.running());
  CHECK(home.folder.names().empty());
}

TEST_CASE("With no terminal, calibrate says so", "[calibrate]") {
  const test::ProcessResult outcome = test::run_animac({"calibrate", "--virtual"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("needs a terminal"));
}

TEST_CASE("A profile reads back as it was written", "[profile]") {
  const test::TempDir folder;
  const ProfileFile file{{.x = {0.7F, 0.1F, true, 5, 0.9F},
                          .y = {-0.8F, -0.1F, false, 7.3F},
                          .z = {0.6F, -0.4F, -33.3F, 0.2F, 20, 4.5F, 3.5F},
                          .rotation_deg = 12,
                          .aspect = 1.25F,
                          .slew_per_ms = 120,
                          .deflection_volts = 2.5F,
                          .card_volts = 2.88F},
                         parse_routing("x=9,y=10,z=11")};
  write_profile_file(folder / "p.toml", file);
  CHECK(read_profile_file(folder / "p.toml").profile == file.profile);
  CHECK(read_profile_file(folder / "p.toml").routing == file.routing);
}

TEST_CASE("Every shipped profile loads, and says that it is untried", "[profile]") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(ANIMAC_SOURCE_DIR "/rigs/scopes")) {
    CHECK_NOTHROW(load_output({.scope = entry.path().stem().string()}));
    CHECK_THAT(test::read_file(entry.path()), Contains("Untried"));
    ++count;
  }
  CHECK(count > 0);
}

TEST_CASE("No card gives a display more than its volts, and each pair is right", "[profile]") {
  // The most on X or Y and on Z, of a figure that overflows the screen, at this full scale.
  const auto peaks = [](const std::string& scope, float card_volts) {
    const OutputSetup setup = load_output({.rate_hz = 48000, .channels = "x,y,z", .scope = scope});
    Processor engine(test::figure({{"camera.zoom", 5}}), setup);
    std::vector<float> out(9000);
    engine.process(out);
    std::array<float, 2> most{};
    for (std::size_t i = 0; i < out.size(); ++i)
      most[i % 3 / 2] = std::max(most[i % 3 / 2], card_volts * std::abs(out[i]));
    return most;
  };
  const auto [device, volts] =
      GENERATE(table<std::string, float>({{"es-9", 10}, {"es-8", 10}, {"motu-828", 2.88F}}));
  const auto [display, most_xy, most_z] =
      GENERATE(table<std::string, float, float>({{"vectrex", 2.5F, 4.5F},
                                                 {"tektronix-608", 10, 5},
                                                 {"tektronix-2245a", 10, 10},
                                                 {"tektronix-2230", 10, 10},
                                                 {"oscilloscope-player", 10, 5}}));
  CAPTURE(device, display);
  CHECK(peaks(device, volts)[1] <= 5);
  if (display != "oscilloscope-player") {
    CHECK(peaks(display, volts)[0] <= most_xy);
    CHECK(peaks(display, volts)[1] <= most_z);
  }

  const std::string pair = device + '+' + display;
  if (pair == "motu-828+vectrex") {
    CHECK_THROWS_WITH(load_output({.scope = pair}), Contains("3.5 V"));
    return;
  }
  CHECK(peaks(pair, volts)[0] == Approx(std::min(most_xy, volts)).epsilon(0.02));
  CHECK(peaks(pair, volts)[1] == Approx(std::min(most_z, volts)).epsilon(0.02));
  CHECK(peaks(display + '+' + device, volts) == peaks(pair, volts));
  const Routing routing = load_output({.scope = pair}).routing;
  CHECK(routing.can_blank() == (volts > 3.8F || !display.starts_with("tektronix-22")));
  if (device == "es-9") CHECK(routing == parse_routing("x=9,y=10,z=11"));
}

TEST_CASE("Two cards or two displays are no pair", "[profile]") {
  for (const char* pair : {"es-9+es-8", "vectrex+tektronix-608", "es-9+motu-828-2245a"})
    CHECK_THROWS_WITH(load_output({.scope = pair}), Contains("one card and one display"));
}

TEST_CASE("With no Z, the resting track stays where it was put as the picture shrinks",
          "[calibrate]") {
  const ConfigDir home;
  Calibration calibration({.play = {.signal = {.channels = "x,y"}}, .virtual_only = true});
  go_to(calibration, "Resting track");
  press(calibration, {left, accept, less, less, less, less});
  go_to(calibration, "Saved");
  CHECK(saved_plan().profile ==
        ScopeProfile{.x = {.gain = 0.875F, .rest = 0.975F}, .y = {.gain = 0.9F, .rest = 1}});
}

TEST_CASE("With no Z, the virtual scope shows a blackout as black", "[calibrate]") {
  const OutputSetup setup{
      GENERATE(44100.0, 192000.0), parse_routing("x,y"),
      GENERATE(ScopeProfile{}, ScopeProfile{.deflection_volts = 2.5F},
               ScopeProfile{.x = {0.5F, 0.2F, true, 0, 0.7F}, .y = {0.6F}, .rotation_deg = 7},
               ScopeProfile{.x = {0.7F, 0, false, 5}, .y = {0.7F, 0, false, 5}})};
  const auto brightest = [&](double blackout) {
    Processor engine(test::figure({{"beam.blackout", blackout}}), setup);
    Screen screen(virtual_scope(setup), 32);
    std::vector<float> out(2 * static_cast<std::size_t>(setup.rate_hz / 20));
    for (int i = setup.profile.x.droop_hz > 0 ? 20 : 1; i > 0; --i) {
      screen.clear();
      engine.process(out);
      screen.feed(out);
    }
    return std::ranges::max(screen.glow());
  };
  CHECK(brightest(0) > 0);
  CHECK(brightest(1) == 0);
}

TEST_CASE("An invalid profile is refused, with its location, before a card is sought",
          "[profile]") {
  const auto [text, place, words] = GENERATE(table<std::string, std::string, std::string>({
      {"[x]\ngian = 1", ":2:1:", "did you mean \"gain\""},
      {"[x]\ngain = 0", ":2:8:", "burn"},
      {"[y]\noffset = nan", ":2:10:", "finite"},
      {"[y]\ninvert = 1", ":2:10:", "true or false"},
      {"[z]\ndark = 1", ":2:8:", "never blank"},
      {"[z]\nfull = 5", ":2:8:", "cannot be 5"},
      {"[z]\ndelay = 1e9", ":2:9:", "5000"},
      {"[z]\ngamma = 0", ":2:9:", "0.2"},
      {"[deflection]\nslew = 0.1", ":2:8:", "stop the beam"},
      {"channels = \"x,y,zz\"", ":1:12:", "did you mean \"z\""},
  }));
  const test::TempDir folder;
  const std::string path = folder.write("p.toml", text);
  const test::ProcessResult outcome = test::run_animac(
      {GENERATE("play", "calibrate"), "--device", "no such card", "--scope", path});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains(path + place) && Contains(words));
}
