#include "load/formats/rig/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

// Also accepts a word as a rig file writes it: in quotes, or as a boolean.
std::string bare_word(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  const std::string word = lower_case(text);
  return word == "true" ? "on" : word == "false" ? "off" : word;
}

double parse_value(std::string_view text, const ParamSpec& row, const SourceLocation& place) {
  if (const auto value = row.value_of(bare_word(text))) return *value;
  const bool is_switch = std::ranges::equal(row.words, spec::switch_words);
  if (is_switch && (text == "0" || text == "1")) return text == "1" ? 1 : 0;
  const auto refusal = [&](const std::string& remedy) {
    return UsageError(place, fmt::format("{} cannot be {}", row.field(), in_quotes(text)), remedy);
  };
  if (row.kind == Kind::choice) {
    throw refusal(
        suggest_among(text, std::vector<std::string>(row.words.begin(), row.words.end())));
  }
  const auto number = parse_number(text);
  if (!number) {
    throw refusal("give a number like 0.5" +
                  (row.words.empty() ? "" : ", or " + one_of(row.words)));
  }
  if (!row.limits.holds(*number)) {
    throw refusal("it must be " + within(*number, row.limits.min, row.limits.max));
  }
  return *number;
}

}  // namespace

void apply_setting(Rig& rig, std::string_view setting) {
  const SourceLocation place{fmt::format("--set {}", setting)};
  const std::size_t equals = setting.rfind('=');  // a name may hold one, and a value never does
  if (equals == std::string_view::npos) {
    throw UsageError(place, "this has no value", "write PATH=VALUE, like camera.yaw=30");
  }
  const std::string_view target = trimmed(setting.substr(0, equals));
  const std::vector<ParamId> ids = rig.params().match(target);
  if (ids.empty()) throw UsageError(std::vector{no_match_error(rig.params(), target, place)});

  const std::string_view value = trimmed(setting.substr(equals + 1));
  for (const ParamId id : ids) rig.set_rest(id, parse_value(value, rig.params().spec(id), place));
}

}  // namespace animac
