#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "core/base/text.hpp"
#include "load/formats/controls/map_file.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "load/formats/rig/setting.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "support/temp_dir.hpp"

namespace animac {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using namespace std::string_literals;

// Three lines long.
const std::string arm = "[[bone]]\nname = \"arm\"\nlength = 0.5\n";

RigFile rig_from(std::string_view text) {
  TomlFile file(text, "rig.toml");
  return read_rig(file);
}

MapFile map_from(std::string_view text, const Rig& rig) {
  TomlFile file(text, "map.toml");
  return read_map(file, rig);
}

std::string errors_in(std::string_view text) {
  try {
    rig_from(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

float value(const Rig& rig, std::string_view path) {
  return rig.rest().at(rig.params().match(path).at(0));
}

std::string repeated(std::string_view pattern, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string changed;
  for (const char& c : text) changed += c == '\n' ? end : std::string_view(&c, 1);
  return changed;
}

std::string bytes_of(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

TEST_CASE("A bone needs only a name and a length", "[formats]") {
  const RigFile read = rig_from(arm);
  CHECK(value(read.rig, "bone.arm.length") == 0.5F);
  CHECK(value(read.rig, "bone.arm.r") == 0);
  CHECK(value(read.rig, "bone.arm.brightness") == 1);
  CHECK(value(read.rig, "camera.zoom") == 1);
  CHECK(value(read.rig, "clock.refresh") == 48);
  CHECK(read.rig.bones().at(0).parent == navel);
  CHECK(read.controls.empty());
}

TEST_CASE("Every row of the parameter table can be written in a rig", "[formats]") {
  const ParamTable table({"one"}, {"one"});
  for (ParamId id = 0; id < table.size(); ++id) {
    const ParamSpec& row = table.spec(id);
    const bool choice = row.kind == Kind::choice;
    const float wanted = choice ? 1 : row.travel.min + (row.travel.max - row.travel.min) * 0.375F;
    const std::string line = choice ? fmt::format("{} = \"{}\"\n", row.field(), row.words[1])
                                    : fmt::format("{} = {}\n", row.field(), wanted);
    std::string text = fmt::format("[{}]\n", row.group());
    if (row.group() == "bone") text = "[[bone]]\nname = \"one\"\n";
    if (row.group() == "bone" && row.field() != "length") text += "length = 1\n";
    if (row.group() == "oscillator")
      text = "[[oscillator]]\nname = \"one\"\ntarget = \"navel.x\"\n";
    if (row.is_note()) text.clear();
    for (std::size_t i = 0; row.is_note() && i <= table.member_of(id); ++i) text += "[[note]]\n";
    CAPTURE(text, line);
    CHECK(value(rig_from(text + line).rig, table.path(id)) == wanted);
  }
}

TEST_CASE("A bone hangs from the one before, the navel, or any other by name", "[formats]") {
  const Rig rig = rig_from(R"(bone = [
    {name = "hand", from = "left arm.1", length = 1, profile = [1, 0.5, 2]},
    {name = "finger", length = 1},
    {name = "left arm.1", from = "navel", length = 1, theta = -90},
  ])")
                      .rig;
  CHECK(rig.bones()[0].parent == 2);
  CHECK(rig.bones()[1].parent == 0);
  CHECK(rig.bones()[2].parent == navel);
  CHECK(rig.bones()[0].profile == std::vector{1.0F, 0.5F, 2.0F});
  CHECK(value(rig, "bone.left arm.1.theta") == 270);
}

TEST_CASE("A rig reads the same however an editor saved it", "[formats]") {
  const std::string text = "[[bone]]\nname = \"tête🦴\" # ±\nlength = 0.5\njoint = \"relative\"\n";
  const std::u16string wide =
      u"[[bone]]\r\nname = \"tête🦴\"\r\nlength = 0.5\r\njoint = \"relative\"";
  for (const std::string& saved : {
           text,
           "\xef\xbb\xbf" + text,
           text + '\x1a',
           with_line_ends(text, "\r\n"),
           with_line_ends(text, "\r"),
           with_line_ends(text, " \t\n\n\t "),
           bytes_of(u'\ufeff' + wide, false),
           bytes_of(u'\ufeff' + wide, true),
           bytes_of(wide, false),
           bytes_of(wide, true),
           "[[ bone ]]\nname='tête🦴'\nlength=+5E-1\njoint=' RELATIVE '"s,
       }) {
    CAPTURE(printable(saved));
    const Rig rig = rig_from(saved).rig;
    CHECK(value(rig, "bone.tête🦴.length") == 0.5F);
    CHECK(as_choice<Joint>(value(rig, "bone.#1.joint")) == Joint::relative);
  }
}

TEST_CASE("An error gives its location, what is wrong and what to do", "[formats]") {
  const std::string knob = arm + "[[control]]\ncc = 1\ntarget = \"bone.arm.r\"\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {arm + "thetta = 1", R"(4:1: there is no key "thetta" in bone, did you mean "theta"?)"},
      {arm + "Phi = 1", R"(4:1: there is no key "Phi" in bone, did you mean "phi"?)"},
      {arm + "[camra]",
       R"(4:2: there is no key "camra" at the top of this file, did you mean "camera"?)"},
      {"[[bone]]\nname = 'a'\nlenght = 1",
       R"(3:1: there is no key "lenght" in bone, did you mean "length"?)"},
      {"[[bone]]\nname = 'a'", "1:1: this bone has no length, add a line like length = 0.3"},
      {"[bone]\nname = 'a'", "1:1: bone cannot be a table, write each under the heading [[bone]]"},
      {arm + "phi = '90'", R"(4:7: phi cannot be the text "90", write a number, with no quotes)"},
      {arm + "phi = nan", "4:7: phi cannot be nan, write a finite number"},
      {arm + "phi = -inf", "4:7: phi cannot be -inf, write a finite number"},
      {arm + "r = -1", "4:5: r cannot be -1, it must be at least 0"},
      {arm + "r = 0,5", "4:6: this is not valid TOML"},
      {arm + "r = 1e300", "4:5: r cannot be 1e+300, it must be at most 1e+30"},
      {arm + "profile = [1, nan]", "4:15: profile cannot be nan, write a finite number"},
      {arm + "profile = []", "4:11: a profile cannot have 0 points, give it from 1 to 1024"},
      {arm + "joint = 'relativ'", R"(4:9: joint cannot be "relativ", did you mean "relative"?)"},
      {"[clock]\nrefresh = 0", "2:11: refresh cannot be 0, it must be from 12 to 120"},
      {arm + arm, R"(5:8: the bone on line 1 is already named "arm", give each its own name)"},
      {arm + "from = 'arm'", R"(4:8: "arm" is from itself, which makes a circle)"},
      {arm + "from = 'b'\n[[bone]]\nname = 'b'\nlength = 1",
       R"(4:8: "arm" is from "b", which leads back to "arm" in a circle)"},
      {arm + "[[bone]]\nname = 'b'\nlength = 1\nfrom = 'amr'",
       R"(7:8: no bone is named "amr", did you mean "arm"?)"},
      {"[[bone]]\nname = ''\nlength = 1", "2:8: a name may not be empty"},
      {"[[bone]]\nname = 'navel'\nlength = 1", R"(2:8: a name may not be "navel")"},
      {"[[bone]]\nname = 'a*'\nlength = 1", "2:8: a name may not hold *"},
      {"[[bone]]\nname = '#2'\nlength = 1", "2:8: a name may not start with #"},
      {arm + "from = \"\\u001b[2J\"", R"(4:8: no bone is named "\x1b[2J")"},
      {arm + "[[oscillator]]\ntarget = 'bone.arm.pih'",
       R"(5:10: this rig has no value "bone.arm.pih", did you mean "bone.arm.phi"?)"},
      {knob + "channel = 17", "7:11: channel cannot be 17, it must be from 1 to 16"},
      {knob + "channel = 1.5", "7:11: channel cannot be 1.5, write a whole number"},
      {knob + "range = [1]", "7:9: a range has two ends"},
      {knob + "range = [-1, 1]", "7:10: range cannot be -1, it must be at least 0"},
      {knob + "bits = 12", "7:8: bits cannot be 12, use 7 or 14"},
      {"format = 2\nfuture = true", "1:10: the file is in format 2"},
      {"", "1:1: the file is empty"},
      {"\xef\xbb\xbf# nothing\n", "1:1: the file is empty"},
      {"RIFF\x24\0\0\0WAVE"s, "1:1: this is binary data and not text"},
      {arm + "# 45\xb0", "4:5: this character is not in UTF-8, save the file as UTF-8 text"},
  };
  for (const auto& [text, message] : cases) {
    CAPTURE(printable(text));
    const std::string errors = errors_in(text);
    CHECK_THAT(errors, StartsWith("rig.toml:" + message) && !Contains("\n"));
  }
}

TEST_CASE("Two names that only look alike are told apart", "[formats]") {
  CHECK_THAT(errors_in("bone = [{ name = 'épaule', length = 1, from = 'navel' },\n"
                       "{ name = 'b', length = 1, from = 'e\u0301paule' }]"),
             Contains(R"(no bone is named "e\u0301paule", did you mean "épaule"?)"));
}

TEST_CASE("Common typing mistakes in TOML get specific remedies", "[formats]") {
  CHECK_THAT(errors_in(arm + "from = “navel”"), Contains("use straight quotes"));
  CHECK_THAT(errors_in(arm + "phi = −5"), Contains("type a minus as a plain -"));
  CHECK_THAT(errors_in(arm + "r = .5"), Contains("like 0.5"));
  CHECK_THAT(errors_in("```toml\n" + arm + "```"), Contains("remove the ``` lines"));
  CHECK_THAT(errors_in(arm + "phi =\u00a05"), Contains("no-break spaces"));
  CHECK_THAT(errors_in(arm + "// note"), Contains("start a comment with #"));
  CHECK_THAT(errors_in(arm + "length = 1"), Contains("give each key once"));
}

TEST_CASE("All errors are reported at once, in file order, up to a screenful", "[formats]") {
  const std::string few = errors_in(arm + "colour = 1\nr = true\n[camera]\nyaw = 'left'");
  CHECK_THAT(few, Catch::Matches("rig.toml:4:1: .*\nrig.toml:5:5: .*\nrig.toml:7:7: .*"));

  const std::string many = errors_in(repeated("[[bone]]\nname = 'b{}'\nlength = nan\n", 500));
  CHECK(std::ranges::count(many, '\n') == 20);
  CHECK_THAT(many, Catch::EndsWith("there are more faults, mend these first"));
}

TEST_CASE("A rig loads at its limits, and is refused past them", "[formats]") {
  const auto bones = [](int count) {
    return repeated("[[bone]]\nname = 'b{}'\nlength = 1\n", count);
  };
  CHECK(rig_from(bones(4096)).rig.bones().size() == 4096);
  CHECK_THAT(errors_in(bones(4097)), Contains("4097 bones, keep to at most 4096"));
  CHECK_THAT(errors_in(arm + "profile = [" + repeated("{},", 1025) + "]"), Contains("1025 points"));
  CHECK_THAT(errors_in("a = " + std::string(100000, '[')), Contains("nests over 16 deep"));
  CHECK_THAT(errors_in(repeated("a{}.", 100000) + "b = 1"), Contains("nests over 16 deep"));
  CHECK_THAT(errors_in(repeated("[t{}]\n", 50001)), Contains("over 50000 tables"));
  CHECK_THAT(errors_in(bones(1000) + repeated("[[control]]\ncc = 1\ntarget = 'bone.*.*'\n", 7)),
             Contains("65536 values"));
  CHECK_THAT(errors_in("a = [" + repeated("{},", 250000) + "]"), Contains("over 250000 values"));
  CHECK_THAT(errors_in(arm + repeated("[[control]]\ncc = 1\ntarget = 'bone.*.r'\n", 1025)),
             Contains("over 1024 targets with *"));
  CHECK(errors_in(arm + "# " + std::string(100, '[')) == "none");

  const test::TempDir folder;
  CHECK_THROWS_WITH(read_toml(folder.write("big.toml", std::string(max_text_bytes + 1, '#'))),
                    Contains("over the limit of 8 MB"));
  CHECK_THROWS_WITH(read_toml(folder.path()), Contains("this is a folder"));
}

TEST_CASE("A damaged rig either loads or is rejected with a location", "[formats]") {
  const std::string whole = arm +
                            "profile = [1, 0.5]\n[camera]\nyaw = -2.5\n[[control]]\ncc = 1\n"
                            "target = ['bone.*.r']\nrange = [0, 1]\n";
  constexpr std::string_view strays = "[]{}=.,\"'\\#*-\n 0e\xc3";
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text = whole;
    text[random() % text.size()] = strays[random() % strays.size()];
    text.erase(random() % text.size(), random() % 4);
    const std::string errors = errors_in(text);
    CAPTURE(text, errors);
    REQUIRE((errors == "none" || (errors.starts_with("rig.toml:") && errors.at(9) != ' ')));
  }
}

TEST_CASE("A control has one binding for each parameter that it targets", "[formats]") {
  const RigFile read = rig_from(arm + R"(
    [[bone]]
    name = "leg"
    length = 1
    [[control]]
    cc = 16
    channel = 3
    target = ["bone.*.phi", "bone.#2.phi"]
    range = [180, 0]
    smooth = 0.5
    add = true
    [[control]]
    cc = 17
    target = "clock.refresh"
  )");
  REQUIRE(read.controls.size() == 3);
  const Control& leg = read.controls[1];
  CHECK(read.rig.params().path(leg.target) == "bone.leg.phi");
  CHECK(leg.knob.number == 16);
  CHECK(leg.knob.channels == 0b100);
  CHECK(std::tuple(leg.first, leg.last, leg.smooth_s) == std::tuple(180.0F, 0.0F, 0.5F));
  CHECK(leg.blend == Blend::add);

  const Control& refresh = read.controls[2];
  CHECK(refresh.knob.channels.all());
  CHECK(std::tuple(refresh.first, refresh.last, refresh.smooth_s) ==
        std::tuple(12.0F, 120.0F, 0.02F));
  CHECK(refresh.blend == Blend::replace);
}

TEST_CASE("A map warns of a bone that this rig lacks, and plays the rest", "[formats]") {
  const Rig rig = rig_from(arm).rig;
  const MapFile map = map_from("[[control]]\ncc = 1\ntarget = ['bone.tail.r', 'bone.arm.r']", rig);
  CHECK(map.controls.size() == 1);
  REQUIRE(map.warnings.size() == 1);
  CHECK_THAT(to_string(map.warnings[0]),
             StartsWith(R"(map.toml:3:11: this rig has no value "bone.tail.r")") &&
                 Contains(R"(bones in place of "tail")"));

  CHECK_THROWS_WITH(
      map_from("[[control]]\ncc = 1\ntarget = 'bone.tail.thet'", rig),
      Contains(R"(no rig has a value "bone.tail.thet", did you mean "bone.tail.theta"?)"));
  CHECK_THROWS_WITH(map_from(arm, rig), Contains("give it as the rig"));
}

TEST_CASE("A setting takes any target, and numbers or words", "[formats]") {
  Rig rig = rig_from(arm + "[[bone]]\nname = 'a=b'\nlength = 1").rig;
  for (const char* setting : {"bone.*.r=0.25", " bone.a=b.theta = -90 ", "beam.hide=Back",
                              "clock.interlace=true", "clock.turns=64", "clock.turns=\"auto\""}) {
    apply_setting(rig, setting);
  }
  CHECK(value(rig, "bone.#1.r") == 0.25F);
  CHECK(value(rig, "bone.#2.r") == 0.25F);
  CHECK(value(rig, "bone.#2.theta") == 270);
  CHECK(as_choice<Hide>(value(rig, "beam.hide")) == Hide::back);
  CHECK(value(rig, "clock.interlace") == 1);
  CHECK(value(rig, "clock.turns") == 0);

  for (const char* setting :
       {"camera.yaw", "camera.yaw=", "camera.yaw=nan", "camera.yaw=1,5", "=1", "camera.yaw=1e999",
        "clock.refresh=500", "beam.hide=1", "bone.#3.r=1"}) {
    CAPTURE(setting);
    CHECK_THROWS_AS(apply_setting(rig, setting), UsageError);
  }
}

}  // namespace
}  // namespace animac
