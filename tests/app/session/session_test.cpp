// What the window does, without the window.

#include <catch2/catch.hpp>
#include <numbers>

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/live/player.hpp"
#include "app/live/saved_show.hpp"
#include "app/session/export_choice.hpp"
#include "media/wav_file.hpp"
#include "tape/stream/tape_overview.hpp"

namespace animac::test {
namespace {

using Catch::Contains;
using Names = std::vector<std::string>;
using Target = Session::Target;
using Kind = ExportJob::Outcome::Kind;

const std::string square_svg =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>"
    "<path d='M1 1H8V8H1Z' fill='none' stroke='red'/></svg>";

// The current folder and the settings, for as long as it lives.
struct OwnFolder {
  OwnFolder() {
    setenv("XDG_CONFIG_HOME", (folder / "settings").c_str(), 1);
    std::filesystem::current_path(folder.path());
  }
  ~OwnFolder() { std::filesystem::current_path(before); }

  const TempDir folder;
  const std::filesystem::path before = std::filesystem::current_path();
};

// Plays on the virtual scope.
struct Artist : OwnFolder {
  ProgramStatus playing() { return app.host()->programs().status(); }

  bool step_until(const std::function<bool()>& is_so) {
    return eventually([&] {
      session.set.follow(playing());
      session.service();
      while (const auto item = app.host()->messages().take())
        warnings += item->is_warning ? item->text : "";
      return is_so();
    });
  }
  void settle() {
    step_until([&] { return !session.jobs.is_busy(); });
  }
  void open(const Names& paths, Target target) {
    session.open(paths, target);
    settle();
  }

  LiveApp app{{{.signal = {.rate_hz = 48000}, .tape = {.program = {"stick"}}}, true},
              [](auto /*warnings*/) {},
              {}};
  Session session{app};
  std::string warnings;
};

ExportJob::Outcome outcome_of(const ExportJob& job) {
  REQUIRE(eventually([&] { return job.outcome() != nullptr; }));
  return *job.outcome();
}

TEST_CASE("Files that are opened together become a set, and those that cannot be used say why") {
  Artist artist;
  const TempDir& folder = artist.folder;
  const std::string logo = folder.write("лого.svg", square_svg);
  folder.write("лого.toml", "# the user's own");
  artist.open({logo}, Target::play);
  CHECK(artist.playing().name == "лого-2");
  CHECK(read_file(folder / "лого.toml") == "# the user's own");

  WavWriter song(folder / "song.wav", {48000, 2});
  song.write(std::vector<float>(9600));
  song.commit();
  artist.open({folder / "song.wav", logo, folder.write("cut.svg", "<svg"),
               folder.write("notes.pdf", "%PDF"), folder.write("end.txt", "The End")},
              Target::play);
  CHECK(artist.playing().names == Names{"лого-2", "end"});
  CHECK_THAT(artist.warnings, Contains("cut.svg") && Contains("notes.pdf: this is not a kind"));
  CHECK_FALSE(std::filesystem::exists(folder / "cut.toml"));
  CHECK_THAT(artist.session.set.document().pieces()[1].sound.value_or(""), Contains("song.wav"));

  for (const char* words : {"Aux", "\"Fin\" / 2\nà bientôt", "\"Fin\" / 2\nà bientôt"})
    artist.session.open_title(words, "script", Target::set);
  artist.settle();
  CHECK(artist.playing().names ==
        Names{"лого-2", "end", "aux-title", "fin-2-à-bientôt", "fin-2-à-bientôt-2"});

  artist.session.open({"dancer"}, Target::play);
  artist.session.jobs.cancel();
  artist.settle();
  CHECK(artist.playing().name == "лого-2");
}

TEST_CASE("An unsaved set plays as it is edited, keeps its place, and waits while a rig plays") {
  Artist artist;
  LiveSet& set = artist.session.set;
  set.add(Names{"stick", "ball", "stick"});
  set.go_to(1);
  REQUIRE(artist.step_until([&] { return set.playing() == 1; }));
  set.document().move(1, 0);
  artist.settle();
  CHECK((artist.playing().names == Names{"ball", "stick", "stick-2"} && set.playing() == 0));
  set.document().undo();
  artist.settle();
  CHECK((artist.playing().name == "ball" && set.playing() == 1));

  {  // as after a lost card
    const SavedShow saved{.show_draft = artist.app.config().play.tape.program.show_draft};
    CHECK(read_saved_show(TomlFile(to_toml(saved), "")).show_draft == set.document().text());
    LiveSet resumed(artist.app);
    resumed.follow(artist.playing());
    CHECK((resumed.document().text() == set.document().text() && resumed.playing() == 1));
  }

  artist.open({artist.folder.write("arm.toml", one_bone)}, Target::play);
  CHECK((!artist.playing().is_show && set.document().pieces().size() == 3));
  set.add(Names{artist.folder / "arm.toml"});
  set.save_as(artist.folder / "set.toml");
  artist.settle();
  CHECK((artist.playing().show_file == artist.folder / "set.toml" && set.playing() == 3));

  artist.folder.write("set.toml",
                      read_file(artist.folder / "set.toml") + "[[rig]]\nfile='gone.toml'\n");
  CHECK(artist.step_until([&] { return set.document().pieces().size() == 5; }));
  set.document().clear();
  artist.settle();
  CHECK((!artist.playing().is_show && artist.playing().name == "arm"));
  CHECK(artist.warnings.empty());
}

TEST_CASE("Every piece plays with its rig's unsaved changes, and saving the set saves them") {
  Artist artist;
  LiveSet& set = artist.session.set;
  const std::string arm = artist.folder.write("arm.toml", one_bone);
  const auto bones_of = [](ProgramRequest request, std::size_t piece) {
    request.entry = piece;
    request.entry_name.clear();
    return load_program(request).program.rig.bones().size();
  };
  set.add(Names{"ball", "stick", arm});
  const std::size_t stick_bones = bones_of(set.request(0), 1);
  for (const std::filesystem::path& file :
       {find_rig(disk(), "stick"), std::filesystem::path(arm)}) {
    auto rig = std::make_unique<RigDocument>(file, read_decoded(file));
    rig->edit([](RigEditor& text) { text.add_bone(0); });
    set.keep_rig(std::move(rig));
  }
  set.play_drafts({}, false);
  CHECK(bones_of(set.request(0), 1) == stick_bones + 1);
  CHECK(bones_of(set.request(0), 2) == 2);
  CHECK(read_file(arm) == one_bone);

  set.save_as(artist.folder / "set.toml");
  CHECK(bones_of({"set.toml"}, 1) == stick_bones + 1);
  CHECK(bones_of({"set.toml"}, 2) == 2);
  CHECK(bones_of({"stick"}, 0) == stick_bones);
  CHECK(artist.playing().names == Names{"ball", "stick", "arm"});
  CHECK((set.request(0).other_drafts.empty() && !set.document().is_changed()));
}

TEST_CASE("A song goes to the rig that plays, which becomes a piece with its knobs and scenes") {
  Artist artist;
  artist.folder.write("arm.learned.toml", "[[control]]\ncc = 70\ntarget = 'camera.yaw'\n");
  artist.folder.write("arm.scenes.toml", "[[scene]]\nset = { 'camera.yaw' = 9 }\n");
  artist.open({artist.folder.write("arm.toml", one_bone)}, Target::play);
  WavWriter song(artist.folder / "song.wav", {48000, 2});
  song.write(std::vector<float>(96000));
  song.commit();
  artist.open({artist.folder / "song.wav"}, Target::play);
  CHECK(artist.playing().names == Names{"arm"});
  CHECK(artist.playing().length_s == 1.0);
  const Program piece = load_program(artist.session.set.request(0)).program;
  CHECK(std::ranges::count(piece.controls, param_id("camera.yaw"), &Control::target) == 1);
  CHECK(piece.scenes.size() == 1);
}

TEST_CASE("An export has render's samples, and one that fails or is cancelled leaves no file") {
  Artist artist;
  const TempDir& folder = artist.folder;
  LiveSet& set = artist.session.set;
  set.add(Names{"stick", "ball"});
  set.document().set_transition(1, {TransitionKind::zoom, 0.1});
  set.document().set_number(1, "length", 0.25);
  artist.settle();
  ExportChoice choice{.subject = ExportChoice::Subject::set, .seconds = 0.25};
  choice.set_format(3);
  const auto request = [&](const std::string& name) {
    return export_request(choice, folder / name, artist.app, artist.session);
  };
  CHECK(outcome_of(ExportJob(request("set.wav"))).kind == Kind::written);
  const std::string same =
      folder.write("same.toml",
                   "rig = [{ file = 'stick', length = 0.25, then = 'next' },"
                   " { file = 'ball', length = 0.25, fade = 0.1, transition = 'zoom' }]");
  run_animac(
      {"render", same, "-o", folder / "same.wav", "--rate=48000", "--channels=x,y", "--bits=24"});
  CHECK(WavReader(folder / "set.wav").frames() == 24000);
  CHECK((read_file(folder / "set.wav") == read_file(folder / "same.wav")));

  const Names before = folder.names();
  choice.seconds = 600;
  ExportJob job(request("long.wav"));
  REQUIRE(eventually([&] { return job.progress() > 0; }));
  job.cancel();
  CHECK(outcome_of(job).kind == Kind::cancelled);
  CHECK_THAT(outcome_of(ExportJob(request("none/set.wav"))).text, Contains("make its folder"));
  choice.set_format(0);
  const std::string path = std::getenv("PATH");
  setenv("PATH", (folder / "none").c_str(), 1);
  CHECK_THAT(outcome_of(ExportJob(request("set.mp4"))).text, Contains("needs ffmpeg"));
  setenv("PATH", path.c_str(), 1);
  CHECK(folder.names() == before);
}

TEST_CASE("A timeline's lanes are smooth, and playing changes only those that are recorded over") {
  const TempDir folder;
  const std::string rig =
      bones(2) + "[[oscillator]]\ntarget = 'bone.*.phi'\nrate = 1\ndepth = 40\n";
  const std::string tape = folder / "take.wav";
  run_animac(
      {"render", folder.write("rig.toml", rig), "--record", tape, "--seconds=2", "--rate=48000"});
  const Program program = program_from(rig);
  TapeOverview overview({tape}, {}, program.rig, {0, to_flicks(2)});
  const ParamId kept = param_id("bone.*.phi", 0), redone = param_id("bone.*.phi", 1);
  REQUIRE(eventually([&] { return !overview.lane(kept).empty(); }));
  const std::vector<float> before(overview.lane(kept).begin(), overview.lane(kept).end());

  overview.overdub(redone);
  Values values = program.rig.rest();
  for (int tenth = 0; tenth <= 20; ++tenth) {  // as a slow window sees it
    values[redone] = static_cast<float>(3 * tenth);
    overview.redraw(tenth / 10.0, values);
  }
  CHECK(std::ranges::equal(overview.lane(kept), before));
  constexpr double column_s = 2.0 / TapeOverview::columns;
  double steepest = 0, worst = 0;
  for (std::size_t i = 1; i < before.size(); ++i) {
    steepest = std::max<double>(steepest, std::abs(before[i] - before[i - 1]));
    worst = std::max(worst,
                     std::abs(overview.lane(redone)[i] - 30 * column_s * static_cast<double>(i)));
  }
  CHECK(steepest == Approx(40 * 2 * std::numbers::pi * column_s).epsilon(0.02));
  CHECK(worst < 0.01);
}

}  // namespace
}  // namespace animac::test
