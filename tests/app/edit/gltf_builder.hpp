#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace animac::test {

// Writes a glTF file from pieces of JSON, with its numbers in a .bin.
class GltfBuilder {
 public:
  std::vector<std::string> nodes, meshes, skins, animations;
  std::string extensions = "{}";
  std::string uri = "a%20b.bin";

  // Returns the accessor's number. Bytes are normalised unless they are joints.
  template <class Number = float>
  std::size_t add(const char* type, std::size_t width, const std::vector<Number>& numbers,
                  bool is_normalized = false) {
    const std::size_t size = std::span(numbers).size_bytes();
    views_.push_back(
        fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", bytes_.size(), size));
    bytes_.append(reinterpret_cast<const char*>(numbers.data()), size);
    accessors_.push_back(fmt::format(
        R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}","normalized":{}}})",
        accessors_.size(), sizeof(Number) == 1 ? 5121 : 5126, numbers.size() / width, type,
        is_normalized));
    return accessors_.size() - 1;
  }

  // An animation of one channel, with keys at 0 and 1 s.
  void animate(const char* name, int node, const std::string& path,
               const std::vector<float>& values, const char* interpolation = "LINEAR") {
    const std::size_t times = add("SCALAR", 1, std::vector<float>{0, 1});
    const std::size_t output = path == "weights"    ? add("SCALAR", 1, values)
                               : path == "rotation" ? add("VEC4", 4, values)
                                                    : add("VEC3", 3, values);
    animations.push_back(
        fmt::format(R"({{"name":"{}","samplers":[{{"input":{},"output":{},"interpolation":"{}"}}],)"
                    R"("channels":[{{"sampler":0,"target":{{"node":{},"path":"{}"}}}}]}})",
                    name, times, output, interpolation, node, path));
  }

  std::string write(const TempDir& folder, const std::string& name = "model.gltf") const {
    folder.write("a b.bin", bytes_);
    return folder.write(
        name,
        fmt::format(R"({{"asset":{{"version":"2.0"}},"nodes":[{}],"meshes":[{}],"skins":[{}],)"
                    R"("animations":[{}],"accessors":[{}],"bufferViews":[{}],"extensions":{},)"
                    R"("buffers":[{{"uri":"{}","byteLength":{}}}]}})",
                    fmt::join(nodes, ","), fmt::join(meshes, ","), fmt::join(skins, ","),
                    fmt::join(animations, ","), fmt::join(accessors_, ","), fmt::join(views_, ","),
                    extensions, uri, bytes_.size()));
  }

 private:
  std::vector<std::string> accessors_, views_;
  std::string bytes_;
};

}  // namespace animac::test
