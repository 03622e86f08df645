#pragma once

#include <string>
#include <string_view>

#include "core/motion/locomotion/gait_network.hpp"

// The file of a trained network. docs/locomotion.md gives its layout.
namespace animac {

inline constexpr std::string_view network_extension = ".pfnn";
inline constexpr std::size_t max_network_megabytes = 4;
inline constexpr float max_network_number = 1000;

std::string network_bytes(const locomotion::GaitNetwork& network);

// Throws Error, which names `file`.
locomotion::GaitNetwork parse_network(std::string_view bytes, const std::string& file);

}  // namespace animac
