#include <catch2/catch.hpp>

#include "app/edit/import/import_rig.hpp"
#include "app/edit/rig_document.hpp"
#include "app/files/disk.hpp"
#include "app/files/load_program.hpp"
#include "load/import/reading.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

std::string words_imported(const TempDir& folder, const std::string& name,
                           const std::string& bytes) {
  import_rig({.file = folder.write(name, bytes), .output = folder / "r.toml", .overwrite = true});
  return load_program({folder / "r.toml"}).program.rig.bones().at(0).artwork_spec.text.text;
}

TEST_CASE("Import letters a text file in any encoding, up to the limit", "[import]") {
  const TempDir folder;
  if (skip_if_unavailable("hershey", [&] { return words_imported(folder, "w.txt", "A"); })) return;
  CHECK(words_imported(folder, "w.txt", "OPEN\r\nLATE\r\n") == "OPEN\nLATE");
  CHECK(words_imported(folder, "W.TXT", std::string("\xff\xfe\xb4\x03!\0", 6)) == "δ!");
  std::string longest = "A";
  for (int i = 1; i < 2000; ++i) longest += "\u2003";
  CHECK(words_imported(folder, "w.txt", longest) == longest);
  CHECK_THROWS_WITH(words_imported(folder, "w.txt", longest + "A"),
                    Contains("w.txt") && Contains("2000"));
  CHECK_THROWS_WITH(words_imported(folder, "w.txt", "caf\xe9!"),
                    Contains("w.txt:1:4") && Contains("UTF-8"));
}

TEST_CASE("Import lists the kinds of file when given another", "[import]") {
  const TempDir folder;
  for (const char* name : {"notes.doc", "notes.nfo", "notes"}) {
    CHECK_THROWS_WITH(words_imported(folder, name, std::string(5000, 'a')),
                      Contains(".svg") && Contains(".txt") && !Contains("ffmpeg"));
  }
}

TEST_CASE("A font file is still found from a rig in another folder", "[import]") {
  const std::vector<InstalledFont> fonts = disk().installed_fonts("FreeMono");
  if (fonts.empty()) {
    std::cout << "SKIPPED: FreeMono is not installed\n";
    return;
  }
  const TempDir folder;
  std::filesystem::create_directory(folder / "parts");
  const std::string font = folder.write("f.ttf", read_file(fonts.front().path));
  import_rig({.text = "A", .font = font, .output = folder / "parts/sign.toml"});
  const std::string rig = folder.write("r.toml", "[[use]]\nname = 'a'\nfile = 'parts/sign.toml'\n");
  CHECK(load_program({rig}).program.asset_digests.at(0).path == "parts/../f.ttf");
  CHECK(relocate_rig_paths("bone = [{ font = 'f.ttf' }, { font = 'Inter' }]\n", "/a/b", "/a") ==
        "bone = [{ font = \"b/f.ttf\" }, { font = 'Inter' }]\n");
}

TEST_CASE("A network is still found from a rig in another folder", "[import]") {
  CHECK(relocate_rig_paths("steer = [{ network = 'w.pfnn' }, { network = 'cmu' }]\n", "/a/b",
                           "/a") == "steer = [{ network = \"b/w.pfnn\" }, { network = 'cmu' }]\n");
}

}  // namespace
}  // namespace animac::test
