#include "load/formats/network_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"

namespace animac {
namespace {

using locomotion::GaitNetwork;

constexpr std::string_view network_magic = "ANIMPFNN";
constexpr std::uint32_t network_version = 1;
constexpr std::size_t word_bytes = 4;
constexpr std::size_t network_header_bytes = network_magic.size() + 6 * word_bytes;

void put_word(std::string& bytes, std::size_t word) {
  for (std::size_t i = 0; i < word_bytes; ++i) bytes += static_cast<char>(word >> (8 * i) & 0xFFU);
}

std::uint32_t take_word(std::string_view& bytes) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < word_bytes; ++i)
    word |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  bytes.remove_prefix(word_bytes);
  return word;
}

// In the order that they are stored.
void for_each_float(auto& network, const auto& visit) {
  visit(network.fastest);
  for (auto& number : network.standing.numbers) visit(number);
  const auto visit_all = [&](auto& spreads) {
    for (auto& spread : spreads) {
      for (auto* number : {&spread.mean, &spread.deviation, &spread.least, &spread.most})
        visit(*number);
    }
  };
  visit_all(network.inputs);
  visit_all(network.outputs);
  for (auto& weight : network.layers.weights) visit(weight);
}

bool has_usable_shape(const GaitNetwork& network) {
  const locomotion::PhaseNetwork& layers = network.layers;
  const auto fits = [](std::size_t width) {
    return width > 0 && width <= locomotion::max_layer_width;
  };
  return layers.widths.front() == network.inputs.size() &&
         layers.widths.back() == network.outputs.size() &&
         std::ranges::all_of(layers.widths, fits) &&
         layers.control_points >= locomotion::min_control_points &&
         layers.control_points <= locomotion::max_control_points;
}

// With these and `max_network_number`, no sum in the network can overflow.
bool has_usable_ranges(const GaitNetwork& network) {
  const auto is_usable = [](const GaitNetwork::Spread& spread) {
    return spread.deviation >= 1e-6F && spread.least <= spread.most;
  };
  return network.fastest > 0 && std::ranges::all_of(network.inputs, is_usable) &&
         std::ranges::all_of(network.outputs, is_usable);
}

}  // namespace

std::string network_bytes(const GaitNetwork& network) {
  std::string bytes(network_magic);
  put_word(bytes, network_version);
  for (const std::size_t width : network.layers.widths) put_word(bytes, width);
  put_word(bytes, network.layers.control_points);
  for_each_float(network,
                 [&](float number) { put_word(bytes, std::bit_cast<std::uint32_t>(number)); });
  put_word(bytes, hash_of(bytes));
  return bytes;
}

GaitNetwork parse_network(std::string_view bytes, const std::string& file) {
  const auto damaged = [&](const std::string& what) {
    return Error({file}, what, "copy it again, or make another with `animac train`");
  };
  if (!bytes.starts_with(network_magic))
    throw Error({file}, "this is not a network", "name a file that `animac train` wrote");
  if (bytes.size() < network_header_bytes) throw damaged("the network is cut short");
  std::string_view rest = bytes.substr(network_magic.size());
  if (const std::uint32_t version = take_word(rest); version != network_version) {
    throw Error({file},
                fmt::format("the network is of version {}, and this animac reads version {}",
                            version, network_version),
                "upgrade animac, or train it again");
  }

  GaitNetwork network;
  for (std::size_t& width : network.layers.widths) width = take_word(rest);
  network.layers.control_points = take_word(rest);
  if (!has_usable_shape(network)) throw damaged("the network's layers have impossible sizes");
  network.layers.weights.resize(network.layers.control_points * network.layers.point_size());
  std::size_t wanted = word_bytes;
  for_each_float(network, [&](float) { wanted += word_bytes; });
  if (rest.size() != wanted)
    throw damaged(rest.size() < wanted ? "the network is cut short" : "the network is too long");

  bool are_in_range = true;
  for_each_float(network, [&](float& number) {
    number = std::bit_cast<float>(take_word(rest));
    are_in_range &= std::abs(number) <= max_network_number;
    if (std::abs(number) < 1e-20F) number = 0;  // denormal numbers are slow
  });
  if (take_word(rest) != hash_of(bytes.substr(0, bytes.size() - word_bytes)))
    throw damaged("the network is damaged");
  if (!are_in_range || !has_usable_ranges(network))
    throw damaged("the network has a number that is not finite, or is out of range");
  return network;
}

}  // namespace animac
