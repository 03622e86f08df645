#include "app/inspect/report.hpp"

#include <fmt/format.h>

#include "core/rig/pose.hpp"
#include "media/csv.hpp"

namespace animac {
namespace {

std::string csv_point(const glm::dvec3& point) {
  return fmt::format("{},{},{}", csv_number(point.x), csv_number(point.y), csv_number(point.z));
}

}  // namespace

std::string pose_csv(const Rig& rig, const Values& values) {
  const std::vector<PosedBone> posed = pose(rig, values);
  std::string csv = "bone,x0,y0,z0,x1,y1,z1\n";
  for (std::size_t i = 0; i < posed.size(); ++i) {
    csv += fmt::format("{},{},{}\n", csv_text(rig.bones()[i].name),
                       csv_point(posed[i].start.position), csv_point(posed[i].end.position));
  }
  return csv;
}

std::string params_csv(const Rig& rig, const Values& values) {
  const ParamTable& params = rig.params();
  std::string csv = "path,value\n";
  for (ParamId id = 0; id < values.size(); ++id) {
    csv += fmt::format("{},{}\n", csv_text(params.path(id)), params.spec(id).format(values[id]));
  }
  return csv;
}

}  // namespace animac
