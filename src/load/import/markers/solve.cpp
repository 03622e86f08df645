#include "load/import/markers/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/import/markers/calibration.hpp"
#include "load/import/markers/sequence.hpp"
#include "load/import/markers/tracking.hpp"

namespace animac::markers {
namespace {

constexpr std::size_t calibration_frames = 60;
constexpr std::size_t labelling_frames = 8;
constexpr std::size_t max_worn_markers = 128;

std::string quoted_label(const std::string& label) { return in_quotes(printable(label)); }

// Adds to `columns`, which are the subject's, any others that move with a segment. Then calibrates.
Solution fit_subject(Subject subject, const Take& take, std::vector<std::size_t> columns) {
  Take worn = take.with_columns(columns);
  const std::vector<std::size_t> keys = worn.key_frames(calibration_frames);
  std::vector<Pose> poses = poses_of(subject, worn.rows(keys));
  calibrate(subject, worn.rows(keys), poses);

  std::vector<glm::vec3> points(keys.size());
  for (std::size_t other = 0; other < take.columns() && columns.size() < max_worn_markers;
       ++other) {
    if (std::ranges::count(columns, other) > 0) continue;
    std::ranges::transform(keys, points.begin(),
                           [&](std::size_t key) { return take.row(key)[other]; });
    if (attach_if_rigid(subject, points, poses)) columns.push_back(other);
  }
  if (columns.size() > worn.columns()) {
    worn = take.with_columns(columns);
    calibrate(subject, worn.rows(keys), poses);
  }
  return {std::move(subject), std::move(worn)};
}

Solution subject_by_labels(const Take& take, const Labelling& labelling,
                           const SourceLocation& place, std::vector<Diagnostic>& warnings) {
  const Take worn = take.with_columns(labelling.columns);
  const double size =
      size_of_wearer(labelling.found, worn.rows(worn.key_frames(calibration_frames)));
  if (size == 0)
    throw Error(place, "too few of its markers are seen at once",
                "fill its gaps, and export it again");
  if (size < 0.25 || size > 2) {
    throw Error(place, fmt::format("its markers would fit a person {:.3g} m tall", 1.75 * size),
                "check its unit and its labels");
  }
  if (labelling.has_others) {
    warnings.push_back({place, "it holds more than one person",
                        fmt::format("so only the markers that start {} are solved",
                                    quoted_label(labelling.subject))});
  }
  Subject subject(labelling.found, size);
  for (const auto& [one, other] :
       mend_exchanged_labels(subject, worn.rows(worn.key_frames(labelling_frames)))) {
    warnings.push_back(
        {place,
         fmt::format("{} and {} have each other's places", quoted_label(worn.labels[one]),
                     quoted_label(worn.labels[other])),
         "so their labels are exchanged"});
  }
  return fit_subject(std::move(subject), take, labelling.columns);
}

// One frame gives a first guess, which is good enough to track by. The paths then show better which
// marker is which, and the calibrated subject is tracked again.
std::optional<Solution> subject_by_pose(const Take& take) {
  const std::optional<Recognition> guess = find_known_pose(take);
  if (!guess) return std::nullopt;
  const Take paths = track_markers(take, *guess);
  const std::vector<Row> rows = paths.rows(paths.key_frames(calibration_frames / 2));
  std::vector<Pose> poses = poses_of(guess->subject, rows);
  std::vector<Landmark> worn;
  std::vector<std::size_t> columns;
  for (const auto [column, landmark] :
       match_markers({landmarks(), guess->subject.size}, rows, poses, 0.04).pairs) {
    columns.push_back(column);
    worn.push_back(landmarks()[landmark]);
  }
  if (!Coverage(worn).is_enough) return std::nullopt;

  Subject subject(worn, guess->subject.size);
  const Take matched = paths.with_columns(columns);
  mend_exchanged_labels(subject, matched.rows(matched.key_frames(labelling_frames)));
  Solution solution = fit_subject(std::move(subject), paths, columns);
  const Row known = solution.markers.row(guess->frame);
  solution.markers = track_markers(take, {guess->frame,
                                          poses_of(solution.subject, {&known, 1}).front(),
                                          solution.subject,
                                          {known.begin(), known.end()}});
  drop_glimpses(solution.markers);
  for (std::size_t i = 0; i < solution.markers.columns(); ++i)
    solution.markers.labels[i] = solution.subject.markers[i].landmark.label();
  return solution;
}

}  // namespace

Solution solve_markers(const Take& take, const std::string& file,
                       std::vector<Diagnostic>& warnings) {
  const SourceLocation place{file};
  const Labelling labelling = read_labels(take);
  const Coverage labelled(labelling.found);
  std::optional<Solution> found = labelled.is_enough
                                      ? subject_by_labels(take, labelling, place, warnings)
                                      : subject_by_pose(take);
  if (!found) {
    throw Error(
        place,
        fmt::format("it lacks the markers {}, and no standing person is seen among its points",
                    listed(labelled.lacking, "and")),
        "label them, start the take in a T-pose, or import it --as markers");
  }
  Solution& solution = *found;

  std::vector<Landmark> worn(solution.subject.markers.size());
  std::ranges::transform(solution.subject.markers, worn.begin(), &Marker::landmark);
  const Coverage coverage(worn);
  solution.has_upper_body = coverage.has_upper_body;
  if (!coverage.is_whole) {
    warnings.push_back({place, "it lacks the markers " + listed(coverage.lacking, "and"),
                        coverage.has_upper_body ? "so those parts only follow the rest"
                                                : "so the figure ends at the waist"});
  }

  constexpr double poor_miss_m = 0.025;
  Sequence sequence = solve_sequence(solution.subject, solution.markers);
  solution.poses = std::move(sequence.poses);
  if (sequence.mean_miss_m > poor_miss_m) {
    warnings.push_back(
        {place,
         fmt::format("the figure misses its markers by {:.0f} mm", 1000 * sequence.mean_miss_m),
         "import it --as both to see where, and check their labels"});
  }
  return std::move(solution);
}

}  // namespace animac::markers
