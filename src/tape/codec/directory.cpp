#include "tape/codec/directory.hpp"

#include <algorithm>
#include <cmath>

#include "tape/codec/crc.hpp"

namespace animac {
namespace {

constexpr unsigned crc_digits = 4;
constexpr unsigned count_digits = 3;
constexpr unsigned scale_digits = 2;
constexpr int lowest_exponent = -8;

struct FrozenRow {
  std::string_view path;
  LevelScale scale;
};

// A tape does not list version 1's rows, so their order and their scales are the format itself and
// must never change. A later row's scale is in each tape's directory.
constexpr auto version_1_rows = std::to_array<FrozenRow>({{"clock.refresh", {8, false}},
                                                          {"clock.turns", {11, true}},
                                                          {"clock.interlace", {1, false}},
                                                          {"navel.x", {1, true}},
                                                          {"navel.y", {1, true}},
                                                          {"navel.z", {1, true}},
                                                          {"camera.yaw", {8, true}},
                                                          {"camera.pitch", {7, true}},
                                                          {"camera.roll", {8, true}},
                                                          {"camera.zoom", {2, true}},
                                                          {"camera.perspective", {1, true}},
                                                          {"camera.pan_x", {1, true}},
                                                          {"camera.pan_y", {1, true}},
                                                          {"beam.hide", {2, false}},
                                                          {"beam.scan", {2, false}},
                                                          {"beam.route", {1, false}},
                                                          {"beam.flyback", {1, false}},
                                                          {"beam.brightness", {1, false}},
                                                          {"beam.blackout", {1, false}},
                                                          {"tempo.bpm", {9, true}},
                                                          {"morph.time", {4, true}},
                                                          {"bone.*.theta", {9, false}},
                                                          {"bone.*.phi", {8, false}},
                                                          {"bone.*.r", {0, true}},
                                                          {"bone.*.length", {1, true}},
                                                          {"bone.*.twist", {8, false}},
                                                          {"bone.*.x", {1, true}},
                                                          {"bone.*.y", {1, true}},
                                                          {"bone.*.z", {1, true}},
                                                          {"bone.*.brightness", {1, false}},
                                                          {"bone.*.joint", {1, false}}});

constexpr bool has_version_1_rows() {
  std::size_t count = 0;
  bool same = true;
  const auto check = [&](std::span<const ParamSpec> rows) {
    for (const ParamSpec& row : rows)
      same = same && (row.since > 1 || row.path == version_1_rows.at(count++).path);
  };
  check(spec::rig_rows);
  for (std::size_t family = 0; family < taped_families; ++family) check(spec::families[family]);
  return same && count == version_1_rows.size();
}
static_assert(has_version_1_rows(), "keep version 1's rows in order, and mark a new row as later");

// A row is identified by a hash of its path, so that no list of numbers has to be maintained.
constexpr unsigned tag_of(const ParamSpec& row) noexcept {
  TapeCrc crc;
  crc.add_name(row.path);
  return crc.value;
}

constexpr void each_later_row(const auto& visit) {
  const auto each_of = [&](std::span<const ParamSpec> rows, int family) {
    for (const ParamSpec& row : rows) {
      if (row.since > 1) visit(row, family);
    }
  };
  each_of(spec::rig_rows, -1);
  for (std::size_t family = 0; family < taped_families; ++family)
    each_of(spec::families[family], static_cast<int>(family));
}

constexpr bool tags_differ() {
  std::array<unsigned, 256> tags{};  // as many as a directory can count
  std::size_t count = 0;
  bool differ = true;
  each_later_row([&](const ParamSpec& row, int /*family*/) {
    const unsigned tag = tags[count] = tag_of(row);
    for (std::size_t i = 0; i < count; ++i) differ = differ && tags[i] != tag;
    ++count;
  });
  return differ && count < tags.size();
}
static_assert(tags_differ(), "two rows have one tag on tape: rename the newer");

unsigned crc_of_digits(std::span<const int> digits) noexcept {
  TapeCrc crc;
  for (const int digit : digits) crc.add_bits(digit, 4);
  return crc.value;
}

// Parses and removes a number from the front.
unsigned take_digits(std::span<const int>& digits, std::size_t count) noexcept {
  unsigned number = 0;
  for (const int digit : digits.first(count)) number = 16 * number + digit;
  digits = digits.subspan(count);
  return number;
}

float magnitude(Range range) { return std::max(-range.min, range.max); }

}  // namespace

int exponent_for(float magnitude, int exponent) noexcept {
  while (magnitude > std::ldexp(highest_level, exponent)) ++exponent;
  return exponent;
}

LevelScale scale_of(const ParamSpec& row) noexcept {
  if (row.since == 1) return std::ranges::find(version_1_rows, row.path, &FrozenRow::path)->scale;
  const int least = magnitude(row.limits) <= 1 ? lowest_exponent : 0;
  const int exponent = exponent_for(magnitude(row.travel), least);
  return {exponent,
          row.wrap == Wrap::none && exponent_for(magnitude(row.limits), least) > exponent};
}

TapeDirectory TapeDirectory::of(const LaneList& lanes) {
  TapeDirectory directory;
  for (const LaneList::Run& run : lanes.runs()) {
    if (run.row->since > 1) directory.entries.push_back({run.row, run.count, scale_of(*run.row)});
  }
  TapeCrc crc;
  for (const std::vector<std::string>& names : std::span(lanes.member_names().names).subspan(1)) {
    for (const std::string& name : names) crc.add_name(name);
  }
  directory.names = crc.value;
  return directory;
}

std::vector<int> TapeDirectory::digits() const {
  std::vector<int> digits;
  if (entries.empty()) return digits;
  const auto put = [&](std::size_t number, std::size_t count) {
    while (count-- > 0) digits.push_back(static_cast<int>(number >> 4 * count & 15U));
  };
  put(entries.size(), opening_digits);
  for (const auto& [row, count, scale] : entries) {
    put(tag_of(*row), crc_digits);
    put(count - 1, count_digits);
    put(2 * (scale.exponent - lowest_exponent) + (scale.geared ? 1 : 0), scale_digits);
  }
  put(names, crc_digits);
  put(crc_of_digits(digits), crc_digits);
  return digits;
}

std::size_t TapeDirectory::length(std::span<const int> digits) noexcept {
  const std::size_t entries = take_digits(digits, opening_digits);
  return opening_digits + entries * (crc_digits + count_digits + scale_digits) + crc_digits +
         crc_digits;
}

std::optional<TapeDirectory> TapeDirectory::parse(std::span<const int> digits) {
  if (digits.size() != length(digits) || crc_of_digits(digits) != 0) return std::nullopt;
  TapeDirectory directory;
  directory.entries.resize(take_digits(digits, opening_digits));
  for (Entry& entry : directory.entries) {
    const unsigned tag = take_digits(digits, crc_digits);
    each_later_row([&](const ParamSpec& row, int /*family*/) {
      if (tag_of(row) == tag) entry.row = &row;
    });
    entry.count = take_digits(digits, count_digits) + 1;
    const auto scale = static_cast<int>(take_digits(digits, scale_digits));
    entry.scale = {scale / 2 + lowest_exponent, scale % 2 != 0};
  }
  directory.names = take_digits(digits, crc_digits);
  return directory;
}

std::optional<LaneList> TapeDirectory::lanes(std::size_t bones) const {
  MemberNames member_names;
  RowSet rows;
  each_later_row([&](const ParamSpec& row, int family) {
    const auto entry = std::ranges::find(entries, &row, &Entry::row);
    if (entry == entries.end()) return;
    rows.insert(&row);
    if (family > 0) member_names.names[family] = numbered_names(entry->count);
  });
  member_names[spec::Family::bone] = numbered_names(bones);
  LaneList list(std::move(member_names), rows);
  const auto fits = [&](const Entry& entry) {
    const LaneList::Run* run = list.find(entry.row);
    return run != nullptr && run->count == entry.count;
  };
  if (rows.size() != entries.size() || !std::ranges::all_of(entries, fits)) return std::nullopt;
  return list;
}

}  // namespace animac
