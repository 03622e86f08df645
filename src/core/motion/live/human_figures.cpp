#include "core/motion/live/human_figures.hpp"

#include "core/motion/clips/character.hpp"
#include "core/motion/live/live_body.hpp"

namespace animac {
namespace {

class FigureFinder {
 public:
  // Consecutive bones, whose names share a prefix of this length.
  struct Scope {
    std::size_t first, end, prefix;
  };

  FigureFinder(const Rig& rig, std::span<const std::shared_ptr<const Character>> characters)
      : rig_(rig), characters_(characters) {}

  // Each part that is used in it, and the bones between those.
  void search(const Scope& scope) {
    const std::vector<std::string>& names = rig_.bone_names();
    std::size_t unclaimed = scope.first;
    for (std::size_t bone = scope.first; bone < scope.end && found.size() < max_live_figures;) {
      const std::size_t dot = names[bone].find('.', scope.prefix);
      Scope part{bone, bone + 1, dot + 1};
      if (dot != std::string::npos) {
        const std::string_view prefix = std::string_view(names[bone]).substr(0, part.prefix);
        while (part.end < scope.end && names[part.end].starts_with(prefix)) ++part.end;
      }
      bone = part.end;
      const std::size_t before = found.size();
      if (part.end - part.first >= least_bones) search(part);
      if (found.size() == before) continue;
      add_if_human({unclaimed, part.first, scope.prefix});
      unclaimed = part.end;
    }
    if (found.size() < max_live_figures) add_if_human({unclaimed, scope.end, scope.prefix});
  }

  const Character* character_in(const Scope& scope) const {
    for (std::size_t bone = scope.first; bone < std::min(scope.end, characters_.size()); ++bone) {
      if (characters_[bone]) return characters_[bone].get();
    }
    return nullptr;
  }

  std::vector<Scope> found;

 private:
  static constexpr std::size_t least_bones = 4;

  void add_if_human(const Scope& scope) {
    std::vector<Body::Node> nodes;  // only their names count here
    nodes.reserve(scope.end - scope.first);
    for (std::size_t bone = scope.first; bone < scope.end; ++bone) {
      const int parent = rig_.bones()[bone].parent - static_cast<int>(scope.first);
      nodes.push_back({rig_.bones()[bone].name.substr(scope.prefix),
                       parent >= 0 && parent < std::ssize(nodes) ? parent : Body::none, 1});
    }
    const Character* character = character_in(scope);
    if (character != nullptr ? character->body.has_limbs() : Body(nodes).has_limbs())
      found.push_back(scope);
  }

  const Rig& rig_;
  std::span<const std::shared_ptr<const Character>> characters_;
};

}  // namespace

std::vector<Clip> human_figures(const Rig& rig,
                                std::span<const std::shared_ptr<const Character>> characters) {
  const FigureFinder::Scope whole{0, rig.bones().size(), 0};
  FigureFinder finder(rig, characters);
  finder.search(whole);
  if (finder.found.empty()) finder.found.push_back(whole);
  std::ranges::sort(finder.found, {}, &FigureFinder::Scope::first);

  const std::shared_ptr<const CaptureAnalysis> t_pose = humanoid::t_pose();
  std::vector<Clip> figures;
  for (const FigureFinder::Scope& scope : finder.found) {
    Clip& clip = figures.emplace_back(
        Clip{.first_bone = scope.first, .bones = scope.end - scope.first, .prefix = scope.prefix});
    try {
      clip.fit = retarget_clip(rig, clip, t_pose, finder.character_in(scope));
    } catch (const Error&) {
      clip.fit = {};  // no bone is human, but it may still have a face
    }
  }
  return figures;
}

}  // namespace animac
