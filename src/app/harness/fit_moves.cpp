#include "app/harness/fit_moves.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/text/parse_number.hpp"

namespace animac {

// Each move needs at most one joint that has not been found yet.
std::vector<FitMove> default_fit_moves(const ParamTable& params) {
  std::vector<FitMove> moves{
      {"bone.torso.phi", 0, 25, "Lean to your left, as far as is easy"},
      {"bone.torso.twist", 0, -45, "Turn your shoulders half way to the left"},
      {"bone.head.phi", 0, 30, "Tip your head toward your left shoulder"},
      {"bone.head.twist", 0, -60, "Turn your head to the left"}};
  for (const auto& [end, side, heading] :
       {std::tuple("l", "left", 15), std::tuple("r", "right", 165)}) {
    const auto add = [&, end = end, side = side](const char* target, double straight, double posed,
                                                 const char* request) {
      moves.push_back({fmt::format(fmt::runtime(target), end), straight, posed,
                       fmt::format(fmt::runtime(request), side)});
    };
    add("bone.arm_{}.phi", 170, 90, "Raise your {} arm sideways, until it is level");
    add("bone.arm_{}.theta", heading, 90, "Point your {} arm straight ahead");
    add("bone.forearm_{}.phi", 0, -90, "Bend your {} elbow square");
    add("bone.hand_{}.phi", 0, -60, "Bend your {} wrist back");
    add("bone.thigh_{}.phi", 0, 90, "Lift your {} leg forward, until the thigh is level");
    add("bone.shin_{}.phi", 0, -90, "Bend your {} knee square, with the heel behind you");
  }
  moves.insert(moves.end(), {{"warp.mouth.stretch_y", 1, 12, "Open your mouth wide"},
                             {"warp.mouth.stretch_x", 1, 1.5, "Grin"},
                             {"warp.brows.move_y", 0, 0.025, "Raise your eyebrows"}});
  std::erase_if(moves, [&](const FitMove& move) { return params.match(move.target).empty(); });
  return moves;
}

FitMove parse_fit_move(const std::string& text, const ParamTable& params) {
  const std::size_t equals = text.rfind('='), colon = text.rfind(':');
  const bool is_whole = equals != std::string::npos && colon != std::string::npos && colon > equals;
  const auto straight =
      is_whole ? parse_number(text.substr(equals + 1, colon - equals - 1)) : std::nullopt;
  const auto posed = is_whole ? parse_number(text.substr(colon + 1)) : std::nullopt;
  if (!straight || !posed || *straight == *posed)
    throw UsageError("--joint cannot be " + in_quotes(text),
                     "give a value and two numbers for it, like bone.arm.phi=170:90");
  const std::string target(trimmed(std::string_view(text).substr(0, equals)));
  if (params.match(target).empty())
    throw UsageError(std::vector{no_match_error(params, target, {"--joint"})});
  return {target, *straight, *posed,
          fmt::format("Make the move that takes {} to {}", target, *posed)};
}

}  // namespace animac
