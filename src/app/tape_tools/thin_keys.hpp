#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/rig/rig.hpp"

namespace animac {

// The keys that stand in for a tape's lanes.
class ThinnedKeys {
 public:
  // With `jumps`, the value before is held until then.
  void add(double time_s, ParamId id, double value, bool jumps = false);

  std::size_t size() const noexcept { return size_; }
  // As [[key]] tables.
  std::string text(const ParamTable& params) const;

 private:
  std::map<std::pair<double, bool>, std::vector<std::pair<ParamId, double>>> tables_;
  std::size_t size_ = 0;
};

// Thins values a stretch at a time, so that memory does not grow with the tape. They are one value,
// or the three angles of a bone that takes the shortest arc, since its keys turn them together.
class LaneThinner {
 public:
  // `share` is the tolerance, of each one's travel. `params` and `keys` outlive it.
  LaneThinner(const ParamTable& params, std::vector<ParamId> ids, double share, ThinnedKeys& keys);

  // `values` is the whole rig's.
  void add(double time_s, const Values& values);
  void flush();

 private:
  double tolerance(std::size_t member) const;
  bool arc_fits(std::size_t from, std::size_t to) const;

  const ParamTable& params_;
  std::vector<ParamId> ids_;
  double share_;
  ThinnedKeys& keys_;
  std::vector<double> times_;
  std::vector<std::vector<double>> values_;  // of each
  bool has_first_key_ = false;
};

}  // namespace animac
