#include <fmt/format.h>

#include <utility>

#include "app/tape_tools/import_formats.hpp"
#include "app/tape_tools/keyed_lanes.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/engine/animator.hpp"
#include "load/text/csv_reader.hpp"
#include "media/input_file.hpp"

namespace animac {
namespace {

bool is_time_heading(std::string_view cell) {
  std::string word = lower_case(cell.substr(0, 32));
  std::erase_if(word,
                [](char c) { return std::string_view(" _()[]").find(c) != std::string::npos; });
  return word == "time" || word == "times" || word == "timeseconds" || word == "seconds";
}

// Decides whether the rows are a tape's own frames. Most of those are one period apart, and the
// rest, at a splice or a change of reel, nearly so.
class RowTiming {
 public:
  void add(Flicks step, double refresh_hz) {
    const Flicks period = to_flicks(1 / refresh_hz);
    balance_ += std::abs(step - period) <= 2 ? 1 : -1;
    shortest_ = std::min(shortest_, step);
    fits_ = fits_ && step <= period * 3 / 2 && step >= (min_gates * gate_samples - 1) * tape_sample;
  }

  bool is_frame_aligned() const { return fits_ && balance_ > 0; }
  double fastest_hz() const { return flicks_per_s / static_cast<double>(shortest_); }

 private:
  std::int64_t balance_ = 0;
  Flicks shortest_ = flicks_per_s;
  bool fits_ = true;
};

class LaneCsvImporter {
 public:
  LaneCsvImporter(const LaneImportJob& job, const JobReporter& reporter)
      : job_(job),
        reporter_(reporter),
        csv_(open_file_or_standard_input(job.request.file)),
        keys_(std::make_unique<KeyedLanes>(job.params, KeyedLanes::Interpolation::glide)),
        refresh_hz_(job.defaults.program.rig.rest()[param_id("clock.refresh")]) {}

  std::unique_ptr<LaneInput> read() {
    read_heading();
    const SourceLocation heading = csv_.place(0);
    while (csv_.next_row()) {
      read_row();
      reporter_.progress(csv_.fraction_read());
    }
    if (keys_->empty())
      throw Error(heading, "there are no values under this header", "add a row like 0,90");
    keys_->reach = time_ - flicks_per_s / 1000;  // so that a rounded time adds no frame
    if (timing_.is_frame_aligned()) {
      keys_->keep_frames();
      keys_->fastest_hz = std::max(keys_->fastest_hz, timing_.fastest_hz());
    }
    return std::move(keys_);
  }

 private:
  struct Column {
    bool is_named = false;
    std::vector<ParamId> lanes;
  };

  // A column such as "Notes", which is not even a misspelt path.
  bool is_comment_column(std::string_view heading) const {
    return heading.find_first_of(".*") == std::string_view::npos && !job_.params.suggest(heading);
  }

  void read_heading() {
    if (!csv_.find_header(is_time_heading)) {
      throw Error(
          csv_.place(0),
          csv_.size() == 0
              ? "this file is empty"
              : fmt::format(
                    "no column is named \"time\" in the first {} lines, and the first is {}",
                    max_csv_header_line, in_quotes(csv_[0])),
          "start with a header like time,camera.yaw that has commas, semicolons or tabs");
    }
    while (!is_time_heading(csv_[time_column_])) ++time_column_;
    const std::vector<bool> wanted = job_.wanted();
    std::vector<std::size_t> owners(wanted.size());  // columns, counted from 1
    columns_.resize(csv_.size());
    SourceLocation place = csv_.place(0);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      // A data frame's row numbers come first, with no name.
      columns_[i].is_named = i == 0 || !csv_[i].empty();
      if (i == time_column_ || csv_[i].empty()) continue;
      // Finding a location scans the line, so it is done only when an error is likely.
      if (job_.request.lanes.empty() && job_.params.match(csv_[i]).empty()) place = csv_.place(i);
      if (job_.request.lanes.empty() && is_comment_column(csv_[i])) {
        reporter_.warn(place, in_quotes(csv_[i]) + " is not a lane's path",
                       "so its column is left out");
        continue;
      }
      columns_[i].lanes = job_.lanes_named(csv_[i], wanted, place);
      for (const ParamId lane : columns_[i].lanes) {
        const std::size_t owner = std::exchange(owners[lane], i + 1);
        if (owner == 0) continue;
        throw Error(csv_.place(i),
                    fmt::format("{} is in column {} already", job_.params.path(lane), owner),
                    "remove one of them");
      }
    }
    if (std::ranges::max(owners) > 0) return;
    throw Error(csv_.place(csv_.size()),
                job_.request.lanes.empty() ? "this header names no lane"
                                           : "this header names none of --lanes",
                "add a column like camera.yaw");
  }

  void read_row() {
    for (std::size_t i = 0; i < csv_.size(); ++i) {
      if (csv_[i].empty() || (i < columns_.size() && columns_[i].is_named)) continue;
      throw Error(csv_.place(i), in_quotes(csv_[i]) + " has no name above it",
                  csv_.separator() == ',' ? "name its column, or write decimals with a point"
                                          : "name its column");
    }
    read_time();
    for (std::size_t i = 0; i < csv_.size(); ++i) {
      if (csv_[i].empty()) continue;
      for (const ParamId lane : columns_[i].lanes) {
        const ParamSpec& row = job_.params.spec(lane);
        const double value = read_value(i, lane);
        if (row.kind == Kind::angle) turn_as_written(i, lane, value);
        keys_->add(lane, time_, row.constrain(value));
        if (lane == param_id("clock.refresh")) refresh_hz_ = row.constrain(value);
      }
    }
  }

  void read_time() {
    const auto error = [&](const std::string& remedy) {
      const std::string_view text = csv_[time_column_];
      return Error(csv_.place(time_column_),
                   text.empty() ? "this row has no time" : "the time cannot be " + in_quotes(text),
                   remedy);
    };
    const std::optional<double> time_s = csv_.number(time_column_);
    if (!time_s) throw error("give seconds as a number like 1.5");
    if (*time_s < earliest_lane_s || *time_s > max_time_s)
      throw error(fmt::format("it must be from 0 to {:.0f} seconds", max_time_s));
    const Flicks time = to_flicks(*time_s);
    if (!first_s_) {
      first_s_ = time_s;
    } else if (time < time_) {
      throw error(
          fmt::format("as the row before is at {:.9g}; sort the rows by time", to_seconds(time_)));
    } else if (*time_s - *first_s_ > max_built_tape_s) {
      throw error(fmt::format("keep the tape to {} hours", max_built_tape_s / 3600));
    } else {
      timing_.add(time - time_, refresh_hz_);
    }
    keys_->add_start(time_ = time);
  }

  double read_value(std::size_t cell, ParamId lane) {
    const ParamSpec& row = job_.params.spec(lane);
    const auto error = [&](const std::string& remedy) {
      return Error(csv_.place(cell),
                   fmt::format("{} cannot be {}", job_.params.path(lane), in_quotes(csv_[cell])),
                   remedy);
    };
    if (const std::optional<double> number = csv_.number(cell)) {
      // Nine digits may fall just outside a limit that is a float.
      const auto value = static_cast<float>(std::clamp(*number, -1e38, 1e38));
      if (value >= row.limits.min && value <= row.limits.max) return *number;
      throw error("it must be " + within(*number, row.limits.min, row.limits.max));
    }
    const std::string word = lower_case(csv_[cell]);
    if (const auto value = row.value_of(word == "true" ? "on" : word == "false" ? "off" : word))
      return *value;
    throw error(row.words.empty() ? "give a number like 0.5, or leave it empty"
                                  : "give a number, or " + one_of(row.words));
  }

  // From frame to frame an angle may well wrap. Across a longer gap, one that is written past its
  // seam can only be meant to go that way, so it is given steps that are each short.
  void turn_as_written(std::size_t cell, ParamId lane, double degrees) {
    const auto last = std::exchange(last_angles_[lane], std::pair(time_, degrees));
    if (!last || time_ - last->first < flicks_per_s / 4) return;
    const auto [since, from] = *last;
    if (std::abs(degrees - from) < 180) return;
    const ParamSpec& row = job_.params.spec(lane);
    const auto is_wrapped = [&](double angle) {
      return std::abs(row.constrain(angle) - angle) < 1;
    };
    if (is_wrapped(from) && is_wrapped(degrees) && std::abs(degrees - from) < 360) {
      if (std::abs(degrees - from) == 180 || std::exchange(warned_of_turn_, true)) return;
      return reporter_.warn(
          csv_.place(cell),
          fmt::format("from {:.7g} to {:.7g} degrees goes the short way round", from, degrees),
          "for the long way add rows less than 180 degrees apart");
    }
    const double gap_s = to_seconds(time_ - since);
    const double steps = std::ceil(std::abs(degrees - from) / 170);
    if (steps > gap_s * job_.params.spec(param_id("clock.refresh")).limits.max) {
      throw Error(
          csv_.place(cell),
          fmt::format("from {:.7g} to {:.7g} degrees is too fast for any refresh", from, degrees),
          "turn less, or take longer");
    }
    for (int step = 1; step < steps; ++step) {
      keys_->add(lane, since + to_flicks(gap_s * step / steps),
                 row.constrain(std::lerp(from, degrees, step / steps)));
    }
  }

  const LaneImportJob& job_;
  const JobReporter& reporter_;
  CsvReader csv_;
  std::unique_ptr<KeyedLanes> keys_;
  std::vector<Column> columns_;
  std::size_t time_column_ = 0;
  std::optional<double> first_s_;
  Flicks time_ = 0;
  double refresh_hz_;
  RowTiming timing_;
  bool warned_of_turn_ = false;
  // By lane, as each was written.
  std::vector<std::optional<std::pair<Flicks, double>>> last_angles_{job_.params.size()};
};

}  // namespace

std::unique_ptr<LaneInput> read_lane_csv(const LaneImportJob& job, const JobReporter& reporter) {
  return LaneCsvImporter(job, reporter).read();
}

}  // namespace animac
