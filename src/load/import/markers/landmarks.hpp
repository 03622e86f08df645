#pragma once

#include <string>
#include <vector>

#include "load/import/markers/skeleton.hpp"
#include "load/import/markers/take.hpp"

namespace animac::markers {

// A place on the body where a marker may be stuck.
struct Landmark {
  std::string names;  // what the label sets call it, parted by spaces
  Segment segment = pelvis;
  Segment toward =
      pelvis;  // it lies `share` of the way to this joint, and then `offset` from there
  double share = 0;
  glm::dvec3 offset{0};
  double spread = 0;  // how far that differs between people and studios, in metres
  bool is_common = true;

  std::string label() const { return names.substr(0, names.find(' ')); }
};

const std::vector<Landmark>& landmarks();

// The columns of a take whose labels name landmarks.
struct Labelling {
  std::vector<std::size_t> columns;
  std::vector<Landmark> found;  // one for each
  std::string subject;          // the labels' prefix
  bool has_others = false;      // other subjects, who have no more markers
};

Labelling read_labels(const Take& take);

// What can be solved from some landmarks.
struct Coverage {
  explicit Coverage(std::span<const Landmark> found);

  bool is_enough = false;  // for a figure
  bool has_upper_body = false;
  bool is_whole = false;
  std::vector<std::string> lacking;  // the labels that would make it whole
};

}  // namespace animac::markers
