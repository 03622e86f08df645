#include "app/edit/import/import_rig.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Import final : public Command {
 public:
  Description describe() override {
    return {
        .name = "import",
        .summary =
            "Make a rig of motion capture, a drawing, a model, a picture, a video or some words",
        .options =
            {{"FILE", "", &request_.file,
              "A .bvh, .c3d, .svg, .obj, .glb, .gltf, .vrm, .fbx, .stl, .ply, .gpla, .txt, .png or "
              ".jpg file, or a video"},
             {.names = "-o,--output",
              .value = "RIG",
              .target = &request_.output,
              .help = "The rig to write, or - to print it",
              .required = true},
             overwrite_option(request_.overwrite),
             {"--in-place", "", &request_.in_place,
              "Keep a moving figure on the spot, and so as large as can be"},
             {"--text", "WORDS", &request_.text, "Letter these, in place of a file"},
             {"--font", "NAME", &request_.font,
              "For words: a stroke font, an installed font or a font file"},
             {"--as", "WAY", &request_.as,
              "Show a picture as a raster (the default), or as skin round a bone; and a .c3d file "
              "as a figure (the default), as markers, or as both"},
             {"--sections", "N", &request_.sections,
              "Cut a raster into so many, each on a bone (default: 5)",
              Option::Limits{1, max_sections}}},
        .examples = {"animac import walk.bvh -o walk.toml", "animac import logo.svg -o logo.toml",
                     "animac import fox.glb -o fox.toml",
                     "animac import clip.mp4 -o clip.toml --sections 8",
                     "animac import --text 'The End' -o end.toml"}};
  }

  int run() override {
    print_warnings(import_rig(request_));
    return 0;
  }

 private:
  RigImportRequest request_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace animac
