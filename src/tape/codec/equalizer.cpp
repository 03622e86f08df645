#include "tape/codec/equalizer.hpp"

#include <numbers>
#include <numeric>

namespace animac {
namespace {

constexpr std::array neighbours{-2, -1, 1, 2};
constexpr double probe_samples = 2;  // from a gate's middle
// The clock's pulse may have clipped as it rang, and anything may follow its last gate.
constexpr int first_fitted = 3;
constexpr double least_lag = 4e-7;  // too little to matter
constexpr double most_lag = 0.003;

// Linear least squares, for several targets at once.
template <std::size_t Terms, std::size_t Targets>
class Regression {
 public:
  using Row = std::array<double, Terms>;

  void add(const Row& terms, const std::array<double, Targets>& targets) noexcept {
    for (std::size_t i = 0; i < Terms; ++i) {
      for (std::size_t j = i; j < Terms; ++j) sums_[i][j] += terms[i] * terms[j];
      for (std::size_t j = 0; j < Targets; ++j) sums_[i][Terms + j] += terms[i] * targets[j];
    }
  }

  // The weights for each target. A term that earlier ones explain gets none. Call it once.
  std::array<Row, Targets> solve() noexcept {
    Row least{};
    for (std::size_t i = 0; i < Terms; ++i) least[i] = 1e-9 * sums_[i][i];
    for (std::size_t i = 0; i < Terms; ++i) {
      for (std::size_t row = i + 1; row < Terms && sums_[i][i] > least[i]; ++row) {
        for (std::size_t j = row; j < Terms + Targets; ++j)
          sums_[row][j] -= sums_[i][row] / sums_[i][i] * sums_[i][j];
      }
    }
    std::array<Row, Targets> weights{};
    for (std::size_t target = 0; target < Targets; ++target) {
      for (std::size_t i = Terms; i-- > 0;) {
        double rest = sums_[i][Terms + target];
        for (std::size_t j = i + 1; j < Terms; ++j) rest -= sums_[i][j] * weights[target][j];
        weights[target][i] = sums_[i][i] > least[i] ? rest / sums_[i][i] : 0;
      }
    }
    return weights;
  }

  // Once solved: the standard deviation of the last weight, if a target's noise has this one.
  double last_deviation(double noise) const noexcept {
    return noise / std::sqrt(std::max(sums_[Terms - 1][Terms - 1], 1e-30));
  }

 private:
  std::array<std::array<double, Terms + Targets>, Terms> sums_{};
};

template <std::size_t Size>
double weighted(const std::array<double, Size>& terms,
                const std::array<double, Size>& weights) noexcept {
  return std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.0);
}

// A bell so wide that it ignores all above 13 kHz, where resamplers and converters differ.
double smoothed(const GateReader& gates, double pace, int track, int gate,
                double samples_late) noexcept {
  const double step = pace * gates.tape_samples.gate_length() / gate_samples;
  const double middle = gates.pulse + (gate * gate_samples + 3.5 + samples_late) * step;
  const double reach = 8 * step;
  double sum = 0;
  double weights = 0;
  for (auto i = static_cast<std::ptrdiff_t>(std::ceil(middle - reach));; ++i) {
    const double away = (static_cast<double>(i) - middle) / reach;
    if (away >= 1) return sum / weights;
    const double bell = (1 - away * away) * (1 - away * away) * (1 - away * away);
    sum += bell * bell * bell * gates.tape_samples.at(i, track);
    weights += bell * bell * bell;
  }
}

struct GateShape {
  double middle;
  double early, late;            // less the middle
  std::array<double, 4> around;  // likewise
  double area, second_area;      // the first and second integrals of the middles
};

std::vector<GateShape> shapes_of(const GateReader& gates, double pace, int track, int count) {
  std::vector<double> middles;
  for (int gate = neighbours.front(); gate < count + neighbours.back(); ++gate)
    middles.push_back(smoothed(gates, pace, track, gate, 0));
  std::vector<GateShape> shapes(count);
  double area = 0;
  double second_area = 0;
  for (int gate = 0; gate < count; ++gate) {
    const double* middle = &middles[gate - neighbours.front()];
    GateShape& shape = shapes[gate];
    shape.middle = *middle;
    shape.early = smoothed(gates, pace, track, gate, -probe_samples) - *middle;
    shape.late = smoothed(gates, pace, track, gate, probe_samples) - *middle;
    for (std::size_t i = 0; i < neighbours.size(); ++i)
      shape.around[i] = middle[neighbours[i]] - *middle;
    shape.area = area + *middle / 2;
    shape.second_area = second_area + shape.area / 2;
    area += *middle;
    second_area += shape.area;
  }
  return shapes;
}

// By what share the clock's gates are shorter than they were taken to be, as when two machines'
// crystals differ. The probes then slide toward the next gate as the frame goes on.
// 0 unless it is so many standard deviations.
double lag_in(std::span<const GateShape> shapes, double deviations) noexcept {
  constexpr double bend_per_sample = 0.097;  // by the bell's shape
  const auto terms_of = [&](int gate) {
    const auto& [a, b, c, d] = shapes[gate].around;
    return std::array{a, b, c, d, 1.0, shapes[gate].middle, gate * (c - b)};
  };
  const auto bend_of = [&](int gate) { return shapes[gate].early + shapes[gate].late; };
  Regression<7, 1> bends;
  for (int gate = first_fitted; gate < min_gates - 2; ++gate)
    bends.add(terms_of(gate), {bend_of(gate)});
  const auto [weights] = bends.solve();
  double squares = 0;
  for (int gate = first_fitted; gate < min_gates - 2; ++gate)
    squares += std::pow(bend_of(gate) - weighted(terms_of(gate), weights), 2);
  const double noise =
      std::sqrt(squares / static_cast<double>(min_gates - 2 - first_fitted - std::ssize(weights)));
  const bool is_real = std::abs(weights.back()) > deviations * bends.last_deviation(noise);
  return is_real ? weights.back() / bend_per_sample / gate_samples : 0;
}

// As if the reading at a gate's middle had been so much higher.
void raise_middle(std::span<GateShape> shapes, int gate, double rise) noexcept {
  shapes[gate].middle += rise;
  shapes[gate].early -= rise;
  shapes[gate].late -= rise;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    shapes[gate].around[i] -= rise;
    const int other = gate - neighbours[i];
    if (other >= 0 && other < std::ssize(shapes)) shapes[other].around[i] += rise;
  }
}

// What is left at a gate's probes, once the filter has explained what it can.
struct Residual {
  double level;  // from the track's offset
  double early, late;
  double unfitted_slope;
};

struct Unevenness {
  double roughest = 0;     // of any probe
  double noise = 0;        // the standard deviation of a probe
  double noise_peak = 0;   // and the most that noise has moved one
  double wander = 0;       // how far the slopes add up to an offset
  double gain_wander = 0;  // and how far to a change of gain, beyond what noise would
};

// A slow error tilts gates, and adds up. Noise bends them as well, and so is judged by that.
Unevenness unevenness_of(std::span<const Residual> gates, double span) noexcept {
  constexpr double noise_per_bend = 1.1;  // a little more than for white noise
  const auto count = static_cast<double>(gates.size());
  Unevenness found;
  double squares = 0;
  double bend_squares = 0;
  double level_squares = 0;
  double largest = 0;
  double mean_slope = 0;
  for (const Residual& gate : gates) {
    const double bend = noise_per_bend * (gate.early + gate.late);
    found.roughest = std::max({found.roughest, std::abs(gate.early), std::abs(gate.late)});
    found.noise_peak = std::max(found.noise_peak, std::abs(bend));
    squares += (gate.early * gate.early + gate.late * gate.late) / 2;
    bend_squares += bend * bend;
    level_squares += gate.level * gate.level;
    largest = std::max(largest, std::abs(gate.level));
    mean_slope += (gate.late - gate.early) / span / count;
  }
  found.noise = std::sqrt(std::min(squares, bend_squares) / count);
  found.noise_peak = std::min(found.noise_peak, found.roughest);

  const double by_chance = 3 * found.noise_peak / std::abs(span) * std::sqrt(level_squares);
  double offset = 0;
  double gain = 0;
  for (const Residual& gate : gates) {
    offset += (gate.late - gate.early) / span - mean_slope;
    gain += gate.unfitted_slope * gate.level;
    found.wander = std::max(found.wander, std::abs(offset));
    found.gain_wander =
        std::max(found.gain_wander, (std::abs(gain) - by_chance) * count / level_squares * largest);
  }
  return found;
}

}  // namespace

Equalizer::Equalizer(const GateReader& gates, std::span<const double> clock)
    : gates_(gates), count_(static_cast<int>(clock.size())) {
  std::vector<GateShape> shapes = shapes_of(gates, pace_, 0, count_);
  for (int round = 0; round < 3; ++round) {
    const double lag = lag_in(shapes, round == 0 ? 6 : 1);
    if (!(std::abs(lag) > least_lag && std::abs(lag) < most_lag)) break;
    pace_ -= lag;
    shapes = shapes_of(gates, pace_, 0, count_);
  }
  const double offset = (shapes[0].middle + shapes[1].middle) / 2;
  // Earlier frames leave an offset and a slope.
  const auto terms_of = [&](int gate) {
    const GateShape& shape = shapes[gate];
    const auto& [a, b, c, d] = shape.around;
    return std::array{a,
                      b,
                      c,
                      d,
                      shape.middle,
                      shape.area,
                      1.0,
                      1.0 * gate,
                      shape.second_area,
                      gate * (shape.middle - offset)};
  };
  Regression<10, 1> levels;
  Regression<7, 2> probes;
  for (int gate = first_fitted; gate + 2 < count_; ++gate) {
    const auto terms = terms_of(gate);
    levels.add(terms, {clock[gate]});
    std::array<double, 7> nearer{};
    std::copy_n(terms.begin(), nearer.size(), nearer.begin());
    probes.add(nearer, {shapes[gate].early, shapes[gate].late});
  }
  const auto [level] = levels.solve();
  const auto [early, late] = probes.solve();
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    level_[i] = level[i] / level[4];
    early_[i] = early[i];
    late_[i] = late[i];
  }
  fade_ = std::abs(level[9] / level[4]);
  for (int gate = first_fitted; gate + 2 < count_; ++gate)
    misfit_ = std::max(misfit_, std::abs(weighted(terms_of(gate), level) - clock[gate]));
  // Less than this is noise, which the correction would only add up.
  if (level[5] / level[4] > 1.5 * misfit_) droop_ = level[5] / level[4];
}

TrackReading Equalizer::read(int track) const {
  std::vector<GateShape> shapes = shapes_of(gates_, pace_, track, count_);
  const int last = count_ - 1;
  const double offset = (shapes[0].middle + shapes[1].middle) / 2;
  // What a slope of 1 in each gate leaves between the probes, after the taps have had their share.
  double span = 2 * probe_samples / gate_samples;
  for (std::size_t i = 0; i < neighbours.size(); ++i)
    span -= neighbours[i] * (late_[i] - early_[i]);
  // What the clock's filter leaves unexplained at each probe, if the gate also has this slope.
  const auto residuals = [&](const GateShape& shape, double slope) {
    const double tilt = (slope - droop_ * shape.middle) * span / 2;
    return std::pair(shape.early - weighted(shape.around, early_) + tilt,
                     shape.late - weighted(shape.around, late_) - tilt);
  };

  // A splice or the next pulse may lie just outside the frame, so the end gates go by their inner
  // probes. The closing gate's 0 tests them both.
  const auto own_share = [](const Taps& taps) { return 1 - std::reduce(taps.begin(), taps.end()); };
  raise_middle(shapes, 0, residuals(shapes[0], 0).second / own_share(late_));
  raise_middle(shapes, last, residuals(shapes[last], 0).first / own_share(early_));

  // Inputs differ a little in their corners, and two AC-coupled stages bend the sag. So each
  // track's own slopes are fitted too. With no droop, one that goes by the level is a fade.
  const double sags = droop_ > 0 ? 1 : 0;
  const auto terms_of = [&](const GateShape& shape) {
    const auto& [a, b, c, d] = shape.around;  // an error in the taps must not pass for either
    return std::array{a + d, b + c, sags, sags * shape.area, shape.middle - offset};
  };
  Regression<5, 1> slopes;
  for (const GateShape& shape : std::span(shapes).subspan(1, last - 1)) {
    const auto [early, late] = residuals(shape, 0);
    slopes.add(terms_of(shape), {(late - early) / span});
  }
  const auto [fitted] = slopes.solve();
  const std::array sag{0.0, 0.0, fitted[2], fitted[3], sags * fitted[4]};

  TrackReading reading;
  std::vector<double>& levels = reading.levels;
  std::vector<Residual> left;
  double reach = 0;  // how far a fade of 1 in each gate would move a level
  for (int gate = 0; gate < count_; ++gate) {
    const GateShape& shape = shapes[gate];
    levels.push_back(
        shape.middle + weighted(shape.around, level_) + droop_ * shape.area -
        weighted({0, 0, 1.0 * gate, shape.second_area, shape.area - offset * gate}, sag));
    if (gate == 0 || gate == last) continue;
    const double level = levels[gate] - (levels[0] + levels[1]) / 2;
    const double slope = weighted(terms_of(shape), sag);
    const auto [early, late] = residuals(shape, slope);
    left.push_back(
        {level, early, late, (late - early) / span + slope - weighted(terms_of(shape), fitted)});
    reach = std::max(reach, gate * std::abs(level));
  }
  const double closing = levels[last] - (levels[0] + levels[1]) / 2;
  for (int gate = 0; gate < count_; ++gate) levels[gate] -= sags * closing * gate / (last - 0.5);

  // The factors are generous: tests/tape/damage_test.cpp holds the sum to the real error.
  const Unevenness uneven = unevenness_of(left, span);
  const double gain = std::abs(levels[0] - levels[1]);
  const double summed_noise = uneven.noise / std::abs(span) * std::sqrt(2 * count_);
  const double own_fade = std::abs(fitted[4]) - droop_ / 4 -
                          slopes.last_deviation(3 * uneven.noise_peak / std::abs(span));
  const double fade = std::max(fade_, own_fade) * reach + uneven.gain_wander;
  // A pilot that is out by 2 moves the closing gate by 1, and a level by up to 2.5.
  const double pilots =
      std::max(2.5 * (std::abs(closing) - 3 * sags * summed_noise), std::abs(closing) / 2);
  const double local = 4 * uneven.roughest + (3 * misfit_ + 5e-5) * gain + pilots;
  // Undoing a droop adds up noise, and what the taps leave out.
  const double undone = sags * std::max(0.6 * summed_noise, 4e-4 * droop_ * count_ * gain);
  reading.noise = uneven.noise;
  reading.zero = local + std::max(uneven.wander - 2 * summed_noise, 2 * undone);
  reading.error = local + std::max(uneven.wander - summed_noise, undone) + fade;
  return reading;
}

}  // namespace animac
