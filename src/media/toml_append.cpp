#include "media/toml_append.hpp"

#include <fmt/format.h>

#include <string>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "load/text/byte_order_marks.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/tree.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

// `plain` with the line ends of `model`.
std::string with_line_ends_of(std::string_view model, std::string_view plain) {
  model.remove_prefix(std::min(model.find_first_of("\r\n"), model.size()));
  const std::string_view end = model.starts_with("\r\n") ? "\r\n"
                               : model.starts_with('\r') ? "\r"
                                                         : "\n";
  std::string text;
  for (const char c : plain) text += c == '\n' ? end : std::string_view(&c, 1);
  return text;
}

// The offset of the line after the one that holds `at`.
std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t end = text.find_first_of("\r\n", at);
  if (end == std::string_view::npos) return text.size();
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

// The offset past the first run of comment lines, if only white space comes before it.
std::size_t header_comment_end(std::string_view text, std::size_t start) {
  const auto is_comment = [&](std::size_t at) { return at < text.size() && text[at] == '#'; };
  std::size_t past = start;
  for (std::size_t at = text.find_first_not_of(" \t\r\n", start); is_comment(at);) {
    past = next_line(text, at);
    at = text.find_first_not_of(" \t", past);
  }
  return past;
}

std::string whole_lines(std::string_view text) {
  return std::string(text) + (text.empty() || text.ends_with('\n') ? "" : "\n");
}

// The newlines to append so that the text ends with a blank line.
std::string_view gap_after(std::string_view text) {
  if (text.empty()) return "";
  if (!text.ends_with('\n')) return "\n\n";
  text.remove_suffix(1);
  return trimmed(text.substr(text.rfind('\n') + 1)).empty() ? "" : "\n";
}

std::string spliced(std::string_view bytes, std::string_view tables, std::string_view top_keys,
                    const std::string& file) {
  const std::string whole = decode_text(bytes, file, {.verbatim = true});
  std::string_view text = whole;
  if (text.ends_with('\x1a')) text.remove_suffix(1);  // DOS's end of file, which stays last
  const std::size_t start = byte_order_marks_size(text);
  const std::size_t top = header_comment_end(text, start);

  std::string result(text.substr(0, top));
  const auto add = [&](std::string_view plain) { result += with_line_ends_of(text, plain); };
  if (!top_keys.empty()) {
    if (top > start && !result.ends_with('\n') && !result.ends_with('\r')) add("\n");
    add(whole_lines(top_keys));
  }
  result += text.substr(top);
  if (!tables.empty()) {
    add(gap_after(decode_text(result, file)));
    add(whole_lines(tables));
  }
  return TextDecoder(bytes, file).encode(result.append(whole, text.size()));
}

}  // namespace

std::string encode_like(std::string_view bytes, std::string_view plain) {
  // The file may have been changed since it was read, and only its form matters.
  const std::string model = decode_text(bytes, "", {.keep_stray_bytes = true, .verbatim = true});
  const std::string mark(model.starts_with(byte_order_mark) ? byte_order_mark : "");
  return TextDecoder(bytes, "").encode(mark + with_line_ends_of(model, plain));
}

void append_to_toml(const std::filesystem::path& path, std::string_view tables,
                    std::string_view top_keys) {
  const std::string file = path.string();
  std::error_code ignored;
  const bool absent = status(path, ignored).type() == std::filesystem::file_type::not_found;
  const std::string before = absent ? "" : read_text_bytes(path);
  // Parsed alone first, so that an existing error is reported at its true location.
  parse_toml(decode_text(before, file), file);

  const std::string after = spliced(before, tables, top_keys, file);
  if (after.size() > max_text_bytes) {
    throw Error({file},
                fmt::format("the file would be over the limit of {} MB", max_text_bytes >> 20U),
                "save to another one");
  }
  try {
    parse_toml(decode_text(after, file), file);
  } catch (const Error&) {
    throw Error(
        {file}, "nothing was added because it would no longer be valid TOML",
        "write its tables under [[headings]] and not as key = [{...}], or save to another file");
  }
  write_file(path, after);
}

}  // namespace animac
