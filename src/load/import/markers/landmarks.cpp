#include "load/import/markers/landmarks.hpp"

#include <algorithm>
#include <map>

#include "core/base/text.hpp"
#include "load/text/words.hpp"

namespace animac::markers {
namespace {

std::string on_side(const std::string& pattern, std::string_view letter, std::string_view word) {
  std::string names = pattern + ' ' + pattern;
  for (std::size_t at = 0; (at = names.find('%')) != std::string::npos;)
    names.replace(at, 1, at < pattern.size() ? letter : word);
  return names;
}

// The first name is that of Vicon's Plug-in Gait, if it has one. The others are from CMU,
// OptiTrack, Qualisys, Helen Hayes and the anatomical codes. % is the side, and the places are the
// left's.
std::vector<Landmark> make_landmarks() {
  constexpr bool rare = false;
  // clang-format off
  const std::vector<Landmark> left = {
    {"%ASI %ASIS %FWT Waist%Front %IAS", pelvis, pelvis, 0, {0.12, 0.08, 0.08}, 0.025},
    {"%PSI %PSIS %BWT Waist%Back %IPS %SIPS", pelvis, pelvis, 0, {0.05, 0.11, -0.115}, 0.025},
    {"SACR Sacrum VSacral WaistBack WaistCBack", pelvis, pelvis, 0, {0, 0.1, -0.12}, 0.025, rare},
    {"%MWT Waist% %ICT", pelvis, pelvis, 0, {0.155, 0.12, -0.01}, 0.035, rare},
    {"%GTR %GTRO %FTC", thigh_l, shin_l, 0, {0.09, -0.01, 0}, 0.025, rare},
    {"%THI %Thigh %ThighSide %TH", thigh_l, shin_l, 0.55, {0.08, 0, 0.02}, 0.08},
    {"%KNE %Knee %KneeOut %FLE %LEK", thigh_l, shin_l, 1, {0.062, 0, 0}, 0.012},
    {"%KNM %MKNE %KneeIn %KneeMedial %FME", thigh_l, shin_l, 1, {-0.06, 0, 0}, 0.012, rare},
    {"%TIB %SHN %Shin %Shank %SK", shin_l, foot_l, 0.5, {0.05, 0, 0.01}, 0.07},
    {"%ANK %Ankle %AnkleOut %FAL %LM", shin_l, foot_l, 1, {0.048, 0, -0.005}, 0.012},
    {"%MED %MANK %AnkleIn %AnkleMedial %TAM", shin_l, foot_l, 1, {-0.045, 0.01, 0.01}, 0.012, rare},
    {"%HEE %Heel %HeelBack %FCC", foot_l, pelvis, 0, {0, -0.025, -0.075}, 0.02},
    {"%TOE %FM2 %Forefoot2", foot_l, pelvis, 0, {0, -0.03, 0.145}, 0.03},
    {"%MT5 %ToeOut %ForefootOut %Forefoot5 %FM5", foot_l, pelvis, 0, {0.055, -0.05, 0.11}, 0.025, rare},
    {"%MT1 %ToeIn %ForefootIn %Forefoot1 %FM1", foot_l, pelvis, 0, {-0.045, -0.045, 0.13}, 0.025, rare},
    {"%ToeTip", foot_l, pelvis, 0, {0, -0.045, 0.2}, 0.025, rare},
    {"C7 CV7 BackTop SpineTop SpineThoracic2", chest, neck, 1, {0, 0, -0.07}, 0.025},
    {"CLAV SJN ChestTop", chest, neck, 1, {0, -0.06, 0.075}, 0.025},
    {"STRN SXS Chest ChestLow", chest, neck, 0.5, {0, 0, 0.135}, 0.045},
    {"T10 T8 TV10 TV7 SpineThoracic12", chest, neck, 0.45, {0, 0, -0.125}, 0.045},
    {"%BAK %BAC Back% %SIA", chest, neck, 0.78, {0.08, 0, -0.115}, 0.05},
    {"%FHD %AH", head, pelvis, 0, {0.065, 0.105, 0.08}, 0.03},
    {"%BHD %PH", head, pelvis, 0, {0.06, 0.085, -0.07}, 0.03},
    {"HeadTop TopHead", head, pelvis, 0, {0, 0.195, 0}, 0.03, rare},
    {"HeadFront FrontHead", head, pelvis, 0, {0, 0.11, 0.11}, 0.03, rare},
    {"HeadBack RearHead", head, pelvis, 0, {0, 0.09, -0.1}, 0.03, rare},
    {"Head%", head, pelvis, 0, {0.09, 0.08, 0}, 0.03, rare},
    {"%SHO %ShoulderTop %Shoulder %SAE %CAJ", clavicle_l, arm_l, 1, {0, 0.055, 0}, 0.018},
    {"%ShoulderBack %SAA", clavicle_l, arm_l, 1, {-0.02, 0, -0.075}, 0.04, rare},
    {"%UPA %UArmHigh %Arm %UA", arm_l, forearm_l, 0.55, {0.05, 0, -0.01}, 0.06},
    {"%ELB %Elbow %ElbowOut %HLE %LEE", arm_l, forearm_l, 1, {0.045, 0, -0.005}, 0.012},
    {"%MELB %ElbowIn %HME %MEE", arm_l, forearm_l, 1, {-0.045, 0, 0}, 0.012, rare},
    {"%FRM %FRA %FArm", forearm_l, hand_l, 0.5, {0.035, 0, 0}, 0.05},
    {"%WRA %WristIn %RSP", forearm_l, hand_l, 1, {0.01, 0, 0.04}, 0.018},
    {"%WRB %WristOut %USP %UHE", forearm_l, hand_l, 1, {0.01, 0, -0.04}, 0.018},
    {"%WRI %Wrist", forearm_l, hand_l, 1, {0.03, 0, 0}, 0.018, rare},
    {"%FIN %HM2 %Hand2 %HandIn", hand_l, pelvis, 0, {0.03, -0.075, 0.01}, 0.025},
    {"%HandOut %HM5", hand_l, pelvis, 0, {0.025, -0.07, -0.035}, 0.025, rare},
  };
  // clang-format on
  std::vector<Landmark> all;
  for (const Landmark& each : left) {
    all.push_back(each);
    if (each.names.find('%') == std::string::npos) continue;
    all.back().names = on_side(each.names, "L", "Left");
    all.push_back({on_side(each.names, "R", "Right"), mirrored(each.segment), mirrored(each.toward),
                   each.share, each.offset * glm::dvec3(-1, 1, 1), each.spread, each.is_common});
  }
  return all;
}

bool is_separator(char c) { return std::string_view(":_.- ").find(c) != std::string_view::npos; }

std::map<std::string, std::size_t> landmarks_by_name() {
  std::map<std::string, std::size_t> numbers;
  for (std::size_t i = 0; i < landmarks().size(); ++i) {
    for (const std::string& name : words_in(lower_case(landmarks()[i].names)))
      numbers.emplace(name, i);
  }
  return numbers;
}

}  // namespace

const std::vector<Landmark>& landmarks() {
  static const std::vector<Landmark> all = make_landmarks();
  return all;
}

// A label is any prefix, such as "Ann:" or "Q_", and then a name, in any case and with any
// separators. Of two columns with one label, the one that is seen more is taken.
Labelling read_labels(const Take& take) {
  const std::map<std::string, std::size_t> numbers = landmarks_by_name();
  std::map<std::string, std::map<std::size_t, std::size_t>> subjects;  // columns, by landmark
  std::vector<std::size_t> times(take.columns());
  for (std::size_t column = 0; column < take.columns(); ++column) {
    const std::string& label = take.labels[column];
    for (std::size_t from = 0; from < label.size(); ++from) {
      if (from > 0 && !is_separator(label[from - 1])) continue;
      std::string name = lower_case(label.substr(from));
      std::erase_if(name, is_separator);
      const auto known = numbers.find(name);
      if (known == numbers.end()) continue;
      times[column] = take.times_seen(column);
      if (times[column] == 0) break;
      std::size_t& kept =
          subjects[label.substr(0, from)].emplace(known->second, column).first->second;
      if (times[column] > times[kept]) kept = column;
      break;
    }
  }

  Labelling labelling;
  if (subjects.empty()) return labelling;
  const auto count = [](const auto& subject) { return subject.second.size(); };
  const auto& [subject, columns] = *std::ranges::max_element(subjects, {}, count);
  labelling.subject = subject;
  labelling.has_others =
      std::ranges::count_if(subjects, [&](const auto& each) { return count(each) >= 8; }) > 1;
  for (const auto& [landmark, column] : columns) {
    labelling.columns.push_back(column);
    labelling.found.push_back(landmarks()[landmark]);
  }
  return labelling;
}

Coverage::Coverage(std::span<const Landmark> found) {
  PerSegment<int> on{};
  for (const Landmark& each : found) ++on[each.segment];
  const auto needs = [&](bool is_met, std::string_view labels, std::string_view side = "") {
    if (is_met) return true;
    for (const std::string& name : words_in(labels)) {
      const std::string label = std::string(side).append(name);
      if (std::ranges::count(found, label, &Landmark::label) == 0) lacking.push_back(label);
    }
    return false;
  };
  const bool has_pelvis = needs(on[pelvis] >= 3, "LASI RASI LPSI RPSI");
  has_upper_body = needs(on[chest] + on[clavicle_l] + on[clavicle_r] >= 2, "C7 CLAV LSHO RSHO");
  needs(on[head] > 0, "LFHD RFHD LBHD RBHD");
  bool has_limb = false;
  for (const std::string_view side : {"L", "R"}) {
    const auto has = [&](Segment left) { return on[side == "L" ? left : mirrored(left)] > 0; };
    const auto has_both = [&](Segment upper, const char* first, Segment lower, const char* second) {
      const bool has_upper = needs(has(upper), first, side);
      return needs(has(lower), second, side) && has_upper;
    };
    if (has_both(arm_l, "ELB", forearm_l, "WRA WRB") && has_upper_body) has_limb = true;
    if (has_both(thigh_l, "KNE", shin_l, "ANK")) has_limb = true;
    needs(has(foot_l), "HEE TOE", side);
  }
  is_enough = has_limb && (has_pelvis || has_upper_body) && found.size() >= 7;
  is_whole = lacking.empty();
}

}  // namespace animac::markers
