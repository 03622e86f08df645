#include "devices/osc/packet.hpp"

#include <lo/lo.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

namespace animac {
namespace {

using Take = std::function<void(const OscMessage&)>;

constexpr std::size_t word = 4;  // every field is padded to a multiple of this
constexpr std::string_view bundle_mark{"#bundle\0", 8};
constexpr std::size_t time_tag_size = 8;

// Takes a padded string off the front. Empty if no whole one is there.
std::string_view take_string(std::string_view& bytes) {
  const std::size_t length = bytes.find('\0');
  if (length == std::string_view::npos) return {};
  const std::size_t padded = (length / word + 1) * word;
  if (padded > bytes.size()) return {};
  const std::string_view text = bytes.substr(0, length);
  bytes.remove_prefix(padded);
  return text;
}

// liblo aligns even its eight-byte values to only four.
template <class Number>
double number_at(const void* value) {
  Number number{};
  std::memcpy(&number, value, sizeof number);
  return static_cast<double>(number);
}

OscArgument argument(char type, const void* value) {
  switch (type) {
    case LO_INT32:
      return number_at<std::int32_t>(value);
    case LO_INT64:
      return number_at<std::int64_t>(value);
    case LO_FLOAT:
      return number_at<float>(value);
    case LO_DOUBLE:
      return number_at<double>(value);
    case LO_TRUE:
      return 1.0;
    case LO_FALSE:
      return 0.0;
    default:
      return std::string_view(static_cast<const char*>(value));
  }
}

bool read_message(std::span<char> bytes, const Take& take) {
  // Validated first, so that liblo never sees a type that it would print a warning for.
  std::string_view rest(bytes.data(), bytes.size());
  const std::string_view address = take_string(rest);
  const bool is_bare = rest.empty();  // older senders leave out an empty list of types
  std::string_view types = take_string(rest);
  if (!address.starts_with('/') || address.size() > max_osc_address_bytes) return false;
  if (is_bare) {
    take({address, {}});
    return true;
  }
  if (!types.starts_with(',')) return false;
  types.remove_prefix(1);
  while (types.ends_with('I') || types.ends_with('N')) types.remove_suffix(1);  // impulse and nil
  if (types.find_first_not_of("ihfdTFsS") != std::string_view::npos) return false;

  const std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> message(
      lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
  if (!message) return false;
  lo_arg* const* values = lo_message_get_argv(message.get());
  std::vector<OscArgument> arguments(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) arguments[i] = argument(types[i], values[i]);
  take({address, arguments});
  return true;
}

std::size_t big_endian(std::span<const char> bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

// Bundles are opened here, since liblo opens them only in a server, and to any depth.
int read_part(std::span<char> bytes, const Take& take, int depth) {
  if (!std::string_view(bytes.data(), bytes.size()).starts_with(bundle_mark)) {
    return read_message(bytes, take) ? 0 : 1;
  }
  constexpr std::size_t head_size = bundle_mark.size() + time_tag_size;
  if (depth == max_osc_bundle_depth || bytes.size() < head_size) return 1;
  int errors = 0;
  for (bytes = bytes.subspan(head_size); !bytes.empty();) {
    if (bytes.size() < word) return errors + 1;
    const std::size_t size = big_endian(bytes.first(word));
    if (size > bytes.size() - word) return errors + 1;
    errors += read_part(bytes.subspan(word, size), take, depth + 1);
    bytes = bytes.subspan(word + size);
  }
  return errors;
}

}  // namespace

int read_osc_packet(std::span<char> packet, const Take& take) { return read_part(packet, take, 0); }

}  // namespace animac
