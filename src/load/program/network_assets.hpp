#pragma once

#include "core/motion/locomotion/learned_gait.hpp"
#include "core/motion/solve/steer.hpp"
#include "load/program/model_assets.hpp"

namespace animac {

struct LoadedNetwork {
  locomotion::GaitNetwork network;
  std::uint32_t hash = 0;
};

// All of these throw Error.

std::filesystem::path shipped_network(Resources& resources, const std::string& name);

std::shared_ptr<const LoadedNetwork> load_network(Resources& resources,
                                                  const std::filesystem::path& path);

// Gives a steer its network, and fits that to the figure and to the model that it wears. Throws
// Error if another of the rig's `steers` moves that figure.
void fit_network(const Rig& rig, Steer& steer, std::span<const Steer> steers,
                 std::shared_ptr<const locomotion::GaitNetwork> network,
                 std::span<const WornModel> worn);

}  // namespace animac
