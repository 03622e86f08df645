#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// How an output that could simply be made again is told from everything else. The mark lies where
// readers pass over it and editors drop it, so a file that someone has worked on has none.
namespace animac {

// For a chunk near the start of a file, or at its very end.
inline constexpr std::string_view output_mark = "animac output\n\n\n";

// Whether it has a mark, or is empty. WAV and PNG files from before there were marks are known by
// their layout, where that is telling enough.
bool is_earlier_output(const std::filesystem::path& path);

// Text editors drop nothing, so the mark is a last line, after `//`, with a hash of all before it.
std::string with_mark_comment(std::string text);

}  // namespace animac
