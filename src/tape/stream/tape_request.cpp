#include "tape/stream/tape_request.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/engine/animator.hpp"
#include "load/text/parse_number.hpp"
#include "media/output_guard.hpp"

namespace animac {
namespace {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code unknown;
  if (equivalent(a, b, unknown)) return true;
  const std::filesystem::path whole = weakly_canonical(absolute(a, unknown), unknown);
  return !unknown && whole == weakly_canonical(absolute(b, unknown), unknown);
}

}  // namespace

void check_tape_flags(const TapeRequest& request) {
  const auto needs = [](bool given, const char* flag, bool has, const char* other) {
    if (given && !has)
      throw UsageError(fmt::format("{} needs {}", flag, other), "add that, or leave it out");
  };
  const bool has_tape = request.plays() || request.input;
  needs(!request.program.arm.empty(), "--arm", has_tape, "--tape");
  needs(request.touch, "--touch", has_tape, "--tape");
  needs(request.loop.has_value(), "--loop", request.plays(), "--tape");
  needs(request.speed.has_value(), "--speed", request.plays(), "--tape");
  needs(request.punch.has_value(), "--punch", request.plays(), "--tape");
  needs(request.punch.has_value(), "--punch", !request.program.arm.empty() || request.touch,
        "--arm or --touch");
  needs(request.count_in.has_value(), "--count-in", request.plays(), "--tape");
  needs(request.latency_ms.has_value(), "--latency", request.plays(), "--tape");
  needs(request.standby, "--standby", request.record.has_value(), "--record");
  if (request.plays() && request.input)
    throw UsageError("only one tape can play", "leave out --tape or --tape-input");
  if (request.speed && std::abs(*request.speed) < Transport::slowest) {
    throw UsageError(
        fmt::format("--speed cannot be {}", *request.speed),
        fmt::format("go at least {} times as fast as the take, either way", Transport::slowest));
  }
}

TapeRange parse_passage(const std::string& flag, const std::string& text, TapeRange tape) {
  const auto refusal = [&](const std::string& remedy) {
    return UsageError(fmt::format("{} cannot be {}", flag, in_quotes(text)), remedy);
  };
  const auto time = [&](std::string_view part, Flicks otherwise) {
    if (trimmed(part).empty()) return otherwise;
    const std::optional<double> seconds = parse_number(part);
    if (!seconds || *seconds < 0 || *seconds > max_time_s)
      throw refusal("give FROM:TO in seconds, like 2:4.5");
    return to_flicks(*seconds);
  };
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) throw refusal("give FROM:TO in seconds, like 2:4.5");
  const TapeRange range{time(text.substr(0, colon), tape.from),
                        time(text.substr(colon + 1), tape.to)};
  if (range.from >= tape.to || range.to <= tape.from) {
    throw refusal(fmt::format("the tape runs from {:.6g} to {:.6g} s", to_seconds(tape.from),
                              to_seconds(tape.to)));
  }
  if (range.to <= range.from) throw refusal("TO must come after FROM");
  return range;
}

void check_distinct_files(const std::vector<std::optional<std::string>>& written,
                          const std::optional<std::string>& sound) {
  if (sound) note_input(*sound);
  std::vector<std::filesystem::path> others;
  for (const std::optional<std::string>& file : written) {
    if (!file) continue;
    const std::string name = file.value_or("");
    for (const std::filesystem::path& other : others) {
      if (is_same_file(name, other))
        throw UsageError({name}, "two things would be written here", "choose another name");
    }
    others.emplace_back(name);
  }
}

}  // namespace animac
