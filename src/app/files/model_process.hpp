#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace animac {

// A damaged model can crash assimp, hang it or have it take all the memory. So the program reads
// each in another instance of itself, which it starts with this flag and the file's name.
inline constexpr std::string_view model_process_flag = "--decode-model";

// For a program whose `main` passes that flag on to `model_process_main`.
void enable_model_process() noexcept;
int model_process_main(const char* file);

// As `Resources::decode_model_apart`. Throws Error.
std::optional<std::string> run_model_process(const std::filesystem::path& file);

}  // namespace animac
