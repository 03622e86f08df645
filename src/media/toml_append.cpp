#include "media/toml_append.hpp"

#include <fmt/core.h>

#include <bit>
#include <string>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/tree.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

// A file's code units, whether of UTF-8 or UTF-16. Either way, ASCII stands for itself.
using CodeUnits = std::u16string;
using CodeUnitsView = std::u16string_view;

CodeUnits to_utf16(std::string_view utf8) {
  CodeUnits units;
  for (std::size_t at = 0; at < utf8.size();) {
    const auto lead = static_cast<unsigned char>(utf8[at++]);
    char32_t code = lead & 0x7fU >> std::countl_one(lead);
    while (at < utf8.size() && (utf8[at] & 0xc0) == 0x80) code = code << 6U | (utf8[at++] & 0x3fU);
    if (code >= 0x10000) {
      units += static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10U));
      code = 0xdc00 + (code & 0x3ffU);
    }
    units += static_cast<char16_t>(code);
  }
  return units;
}

// The encoding and line ends of a file that `decode_text` accepts, for writing more in the same
// form.
class Encoding {
 public:
  explicit Encoding(std::string_view bytes)
      : big_endian_(bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')),
        utf16_(big_endian_ || bytes.starts_with("\xff\xfe") || bytes.find('\0') == 1) {
    const CodeUnits units = units_of(bytes);
    const std::size_t at = units.find_first_of(u"\r\n");
    if (at != CodeUnits::npos && units[at] == '\r')
      line_end_ = units[at + 1] == '\n' ? "\r\n" : "\r";
  }

  std::size_t unit_bytes() const { return utf16_ ? 2 : 1; }
  CodeUnitsView bom() const { return utf16_ ? u"\xfeff" : u"\xef\xbb\xbf"; }

  CodeUnits units_of(std::string_view bytes) const {
    CodeUnits units;
    for (std::size_t at = 0; at + unit_bytes() <= bytes.size(); at += unit_bytes()) {
      const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + second]); };
      units += static_cast<char16_t>(utf16_ ? byte(!big_endian_) << 8U | byte(big_endian_)
                                            : byte(false));
    }
    return units;
  }

  std::string bytes_of(std::string_view plain) const {
    std::string text;
    for (const char c : plain) text += c == '\n' ? line_end_ : std::string_view(&c, 1);
    if (!utf16_) return text;
    std::string bytes;
    for (const char16_t unit : to_utf16(text)) {
      bytes += static_cast<char>(big_endian_ ? unit >> 8U : unit);
      bytes += static_cast<char>(big_endian_ ? unit : unit >> 8U);
    }
    return bytes;
  }

 private:
  bool big_endian_;
  bool utf16_;
  std::string_view line_end_ = "\n";
};

// The offset of the line after the one that holds `at`.
std::size_t next_line(CodeUnitsView units, std::size_t at) {
  const std::size_t end = units.find_first_of(u"\r\n", at);
  if (end == CodeUnits::npos) return units.size();
  return end + (units.substr(end).starts_with(u"\r\n") ? 2 : 1);
}

// The offset past the first run of comment lines, if only white space comes before it.
std::size_t header_comment_end(CodeUnitsView units, std::size_t start) {
  const auto is_comment = [&](std::size_t at) { return at < units.size() && units[at] == '#'; };
  std::size_t past = start;
  for (std::size_t at = units.find_first_not_of(u" \t\r\n", start); is_comment(at);) {
    past = next_line(units, at);
    at = units.find_first_not_of(u" \t", past);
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
  const Encoding encoding(bytes);
  CodeUnits units = encoding.units_of(bytes);
  if (units.ends_with(u'\x1a')) units.pop_back();  // DOS's end of file, which stays last
  std::size_t start = 0;
  while (CodeUnitsView(units).substr(start).starts_with(encoding.bom())) {
    start += encoding.bom().size();
  }
  const std::size_t top = header_comment_end(units, start) * encoding.unit_bytes();
  const std::size_t end = units.size() * encoding.unit_bytes();

  std::string result(bytes.substr(0, top));
  if (!top_keys.empty()) {
    const std::string comment = decode_text(result, file);
    if (comment != whole_lines(comment)) result += encoding.bytes_of("\n");
    result += encoding.bytes_of(whole_lines(top_keys));
  }
  result += bytes.substr(top, end - top);
  if (!tables.empty()) {
    result += encoding.bytes_of(gap_after(decode_text(result, file)));
    result += encoding.bytes_of(whole_lines(tables));
  }
  return result.append(bytes.substr(end));
}

}  // namespace

std::string encode_like(std::string_view bytes, std::string_view plain) {
  const Encoding encoding(bytes);
  const bool has_bom = encoding.units_of(bytes).starts_with(encoding.bom());
  return encoding.bytes_of(has_bom ? "\xef\xbb\xbf" : "") + encoding.bytes_of(plain);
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
