// A mesh's kernels work on eight points or triangles at a time, with one in each lane.
#pragma once

#include <array>
#include <cstddef>

namespace animac {

inline constexpr std::size_t pack_size = 8;

template <class T>
struct alignas(pack_size * sizeof(T)) Pack : std::array<T, pack_size> {};

constexpr std::size_t packs_for(std::size_t count) noexcept {
  return (count + pack_size - 1) / pack_size;
}

// Any lane that is not in use has a triangle with no area.
struct TrianglePack {
  std::array<Pack<float>, 3> x, y, z;  // of each corner
};

}  // namespace animac
