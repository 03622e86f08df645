#include "tape/file/resolve_tape.hpp"

#include "load/program/asset_loader.hpp"
#include "load/program/map_stack.hpp"
#include "tape/file/match_to_tape.hpp"

namespace animac {
namespace {

class TapeRigSource final : public RigSource {
 public:
  TapeRigSource(Resources& resources, LoadedProgram& loaded, const std::filesystem::path& tape,
                TapeLabel label)
      : RigSource(resources, loaded, tape, {label.rig, "the rig in " + tape.string()}),
        label_(std::move(label)) {
    loaded.name = label_.name;
  }

 private:
  RigFile read() override { return draft_ ? RigSource::read() : rig_of(label_, file_); }

  // Looks in the artwork's original folder, next to the tape, and among the shipped files.
  void load_artwork() override {
    if (label_.folder.empty() && label_.asset_digests.empty())
      return load_assets(resources_, loaded_, {file_.parent_path()}, true);
    load_assets(resources_, loaded_,
                {label_.folder, file_.parent_path(), resources_.shipped_folder()}, true);
    compare_artwork(loaded_, label_.asset_digests, {file_.string()});
  }

  void begin_maps(MapStack& maps) override {
    maps.begin({file_, label_.name, label_.folder, label_.provenance});
  }

  TapeLabel label_;
};

}  // namespace

std::unique_ptr<RigSource> resolve_tape(Resources& resources, std::span<const ReelFiles> reels,
                                        double time_s, LoadedProgram& loaded) {
  const ReelFiles& reel = labelled_reel(reels, time_s);
  return std::make_unique<TapeRigSource>(resources, loaded, reel.files.front(),
                                         reel.label.value_or(TapeLabel{}));
}

}  // namespace animac
