#include "app/tape_tools/thin_keys.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/maths.hpp"
#include "core/motion/keys/thinning.hpp"
#include "core/rig/angles.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// Times are rounded down, or a choice would change a frame late.
void ThinnedKeys::add(double time_s, ParamId id, double value, bool jumps) {
  tables_[{std::floor(time_s * 1e9) / 1e9, jumps}].emplace_back(id, value);
  ++size_;
}

// With all of a float's digits, which an angle needs after many turns.
std::string ThinnedKeys::text(const ParamTable& params) const {
  std::string text;
  for (const auto& [when, settings] : tables_) {
    text +=
        fmt::format("\n[[key]]\ntime = {}\n{}", when.first, when.second ? "ease = \"hold\"\n" : "");
    for (const auto& [id, exact] : settings) {
      const auto value = static_cast<float>(exact);
      const std::string word = params.spec(id).format(value);
      text += fmt::format(
          "set.{} = {}\n", toml_quoted(params.path(id)),
          params.spec(id).value_of(word) ? toml_quoted(word) : fmt::format("{}", value));
    }
  }
  return text;
}

LaneThinner::LaneThinner(const ParamTable& params, std::vector<ParamId> ids, double share,
                         ThinnedKeys& keys)
    : params_(params), ids_(std::move(ids)), share_(share), keys_(keys), values_(ids_.size()) {}

double LaneThinner::tolerance(std::size_t member) const {
  const ParamSpec& row = params_.spec(ids_[member]);
  return row.kind == Kind::choice ? 0 : share_ * (row.travel.max - row.travel.min);
}

void LaneThinner::add(double time_s, const Values& values) {
  constexpr std::size_t longest_stretch = 16384;
  const float first = values[ids_[0]];
  if (std::isnan(first) || (!times_.empty() && time_s <= times_.back())) return;
  // There is no gliding to or from "auto".
  const ParamSpec& row = params_.spec(ids_[0]);
  if (row.kind == Kind::number && !row.words.empty() && !times_.empty() &&
      (first == 0) != (values_[0].back() == 0)) {
    flush();
    times_.clear();
    values_[0].clear();
    keys_.add(time_s, ids_[0], first, true);
  }
  times_.push_back(time_s);
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    std::vector<double>& lane = values_[i];
    const double value = values[ids_[i]];
    // Angles take the short way, and are unwound so that keys do too.
    const bool unwinds = !lane.empty() && row.wrap != Wrap::none;
    lane.push_back(unwinds ? lane.back() + centred_deg(value - lane.back()) : value);
  }
  if (times_.size() >= longest_stretch) flush();
}

// As Keyframes plays them.
bool LaneThinner::arc_fits(std::size_t from, std::size_t to) const {
  const auto angles = [this](std::size_t i) {
    return Angles{values_[0][i], values_[1][i], values_[2][i]};
  };
  const glm::dquat first = quaternion_of(angles(from));
  const glm::dquat last = quaternion_of(angles(to));
  if (std::abs(glm::dot(first, last)) < 0.1) return false;  // half a turn could go either way
  for (std::size_t i = from + 1; i < to; ++i) {
    const double share = (times_[i] - times_[from]) / (times_[to] - times_[from]);
    const glm::dquat turn = slerp_unclamped(first, last, share);
    // Half way, rounding decides which key says how the turn is written.
    for (const double margin : {-1e-6, 1e-6}) {
      const Angles played = angles_for(turn, angles(share + margin < 0.5 ? from : to));
      for (std::size_t member = 0;
           const double angle : {played.theta_deg, played.phi_deg, played.twist_deg}) {
        if (std::abs(centred_deg(angle - values_[member][i])) > tolerance(member)) return false;
        ++member;
      }
    }
  }
  return true;
}

void LaneThinner::flush() {
  if (times_.empty()) return;
  const std::vector<std::size_t> kept =
      ids_.size() == 1 ? thinned(times_, values_[0], tolerance(0))
                       : thinned(times_.size(), [this](std::size_t from, std::size_t to) {
                           return arc_fits(from, to);
                         });
  const auto fresh = std::span(kept).subspan(std::exchange(has_first_key_, true) ? 1 : 0);
  for (std::size_t member = 0; member < ids_.size(); ++member) {
    for (const std::size_t i : fresh) keys_.add(times_[i], ids_[member], values_[member][i]);
    values_[member] = {values_[member].back()};
  }
  times_ = {times_.back()};
}

}  // namespace animac
