#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "load/resources/resources.hpp"

namespace animac {

// A damaged file can crash a library that reads it, hang it or have it take all the memory. So
// such files are read by a *decoder*: animac or animac-decode, started with this flag and the
// file's name.
inline constexpr std::string_view model_process_flag = "--decode-model";

// For a program whose `main` passes that flag on to `model_process_main`, and so is its own
// decoder.
void enable_model_process() noexcept;
int model_process_main(const char* file);

// As `Resources::decode_model_apart`, in such a program. Throws Error.
std::optional<std::string> run_model_process(const std::filesystem::path& file);

// Runs a decoder, once for each call. All of these throw Error.
struct Decoder {
  std::filesystem::path program;  // empty if there is none

  // As those of `Resources`.
  std::string decode_model(const std::filesystem::path& file) const;
  std::string flatten_svg(const std::string& document, double width, double height,
                          const std::string& file) const;
  SvgBox svg_ink_bounds(const std::string& document, const std::string& file) const;

  // Throws only if reading this picture or font ends the decoder.
  void try_reading(const std::filesystem::path& file) const;
};

}  // namespace animac
