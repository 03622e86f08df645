#include "app/edit/show_document.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "app/files/load_program.hpp"
#include "app/live/player.hpp"
#include "app/session/gather_files.hpp"

namespace animac::test {
namespace {

using Catch::Contains;
using Rigs = std::vector<std::string>;

const std::string tonight = R"(# Friday, at the Lantern.
format = 1
rate = 48000

# To warm up.
[[rig]]
file = "dancer"  # slowly

[[rig.scene]]
set = { "camera.yaw" = 80 }

# The horse.
[[rig]]
file = "figures/horse.toml"

[rig.set]
"camera.yaw" = 30

[[control]]
cc = 1
target = "camera.zoom"
)";

TEST_CASE("A set list is edited in place, and each piece keeps its comments, values and scenes") {
  ShowEditor show(tonight, "tonight.toml");
  show.set(0, "fade", "2.5");
  show.move(0, 1);
  show.duplicate(1);
  show.set(2, "fade", std::nullopt);
  show.insert(1, "stick");
  CHECK(show.text() == R"(# Friday, at the Lantern.
format = 1
rate = 48000

# The horse.
[[rig]]
file = "figures/horse.toml"

[rig.set]
"camera.yaw" = 30

[[rig]]
file = "stick"

# To warm up.
[[rig]]
file = "dancer"  # slowly
fade = 2.5

[[rig.scene]]
set = { "camera.yaw" = 80 }

[[rig]]
file = "dancer"  # slowly

[[rig.scene]]
set = { "camera.yaw" = 80 }

[[control]]
cc = 1
target = "camera.zoom"
)");
  CHECK_THROWS_WITH(ShowEditor(show).set(0, "fade", "-1"), Contains("tonight.toml:"));
  ShowEditor tangled("[[rig]]\nfile='a'\n[[control]]\ncc=1\ntarget='camera.yaw'\n[[rig.scene]]\n",
                     "");
  CHECK_THROWS_WITH(tangled.remove(0), Contains("stands between"));
}

TEST_CASE("Any run of edits leaves the set list as it leaves a plain list, however it is written") {
  std::mt19937 random(22);
  for (const std::string& text :
       {tonight, std::string("rig = [{ file = 'a' }, # first\n {file='b'}]"),
        std::string("[[rig]]\nfile = 'a'"), std::string("format = 1\n")}) {
    ShowEditor show(text, "");
    std::vector<std::pair<std::string, double>> wanted;
    for (const ShowFile::Entry& piece : show.pieces()) wanted.emplace_back(piece.rig, 0);
    for (int step = 1; step <= 40; ++step) {
      const std::size_t at = random() % std::max<std::size_t>(wanted.size(), 1);
      const auto place = wanted.begin() + static_cast<std::ptrdiff_t>(at);
      const auto kind = wanted.empty() ? 0 : random() % 6;
      if (kind == 0) {
        show.insert(at, "r" + std::to_string(step));
        wanted.emplace(place, "r" + std::to_string(step), 0);
      } else if (kind == 1) {
        show.duplicate(at);
        wanted.insert(place, *place);
      } else if (kind == 2) {
        show.move(at, 0);
        std::rotate(wanted.begin(), place, place + 1);
      } else if (kind == 3) {
        show.set(at, "fade", step % 3 == 0 ? std::nullopt : std::optional(std::to_string(step)));
        place->second = step % 3 == 0 ? 0 : step;
      } else {
        show.remove(at);
        wanted.erase(place);
      }
      std::vector<std::pair<std::string, double>> found;
      for (const ShowFile::Entry& piece : show.pieces())
        found.emplace_back(piece.rig, piece.transition.fade_s);
      INFO(show.text());
      REQUIRE(found == wanted);
    }
  }
}

TEST_CASE("A saved set plays after its folder has moved, with its knobs and the files copied in") {
  const TempDir home;
  setenv("XDG_CONFIG_HOME", (home / "settings").c_str(), 1);
  const std::string inside = home.write("fête/arm.toml", one_bone);
  home.write("downloads/art/logo.obj", "v 0 0 0\nv 0 1 0\nv 1 1 0\nl 1 2 3\n");
  const std::string outside =
      home.write("downloads/rigs/logo.toml", one_bone + "art = '../art/logo.obj'\n");
  ShowDocument show;
  show.insert(0, Rigs{inside, "stick", outside});
  show.set_transition(1, {TransitionKind::morph, 1.5});
  home.write("settings/animac/unsaved/new-set.learned.toml",
             "[[control]]\ncc = 70\ntarget = 'camera.yaw'\n");

  CHECK_THROWS_WITH(show.save_as(inside), Contains("not a show"));
  CHECK(read_file(inside) == one_bone);
  show.save_as(home / "fête/set.toml");
  REQUIRE(show.outside_files() == std::vector{std::filesystem::canonical(outside)});
  show.replace_files({{show.outside_files()[0], gather_file(outside, home / "fête")}});
  show.save_as(home / "fête/set.toml");
  CHECK(read_file(home / "fête/set.toml") == R"(format = 1

[[rig]]
file = "arm.toml"

[[rig]]
file = "stick"
fade = 1.5
transition = "morph"

[[rig]]
file = "logo/rigs/logo.toml"
)");

  for (int i = 0; i < 2; ++i) show.undo();  // to before it had a folder
  CHECK_THAT(show.text(), Contains("file = \"arm.toml\"") && !Contains("morph"));

  std::filesystem::remove_all(home / "downloads");
  std::filesystem::rename(home / "fête", home / "gig");
  const LoadedProgram moved =
      load_program({.rig = home / "gig/set.toml", .entry = 2, .use_sidecars = true});
  CHECK(moved.program.rig.artwork()[0].lines != nullptr);
  CHECK(moved.texts.at(moved.learned_file.string()).find("cc = 70") != std::string::npos);
  CHECK(show.missing_files().size() == 2);
}

TEST_CASE("A set's unsaved changes outlive a crash, and never replace another program's") {
  const TempDir home;
  setenv("XDG_CONFIG_HOME", (home / "settings").c_str(), 1);
  const std::string path = home.write("tonight.toml", tonight);
  ShowDocument show(path, tonight);
  const std::vector<ShowDocument::PieceId> ids = show.ids();
  show.move(0, 1);
  CHECK(show.ids() == std::vector{ids[1], ids[0]});
  show.autosave();

  ShowDocument again(path, tonight);
  CHECK_THROWS_WITH(again.remove(0), Contains("restore or discard"));
  again.restore_autosave();
  CHECK(again.text() == show.text());
  again.undo();
  CHECK_FALSE(again.is_changed());

  std::string from_windows = "\xef\xbb\xbf";
  for (const char c : tonight) from_windows += c == '\n' ? "\r\n" : std::string(1, c);
  ShowDocument other(home.write("other.toml", from_windows), tonight);
  other.set_number(1, "tempo", 96);
  other.check_file_unchanged();
  other.save_as(home / "other.toml");
  CHECK(read_file(home / "other.toml") ==
        from_windows.insert(from_windows.find("\r\n[rig.set]"), "tempo = 96\r\n"));

  const std::string edited = tonight + "# and an encore\n";
  home.write("tonight.toml", edited);
  CHECK_THROWS_WITH(show.check_file_unchanged(), Contains("another program"));
  ShowDocument later(path, edited);
  later.restore_autosave();
  CHECK_THROWS_WITH(later.check_file_unchanged(), Contains("another program"));
}

}  // namespace
}  // namespace animac::test
