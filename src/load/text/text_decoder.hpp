#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"

struct UConverter;

namespace animac {

struct TextOptions {
  // The encoding that the file names, as XML may. It counts unless the bytes are plainly Unicode.
  std::string declared_encoding;
  // For formats that fix no encoding, whose exporters write comments and titles in any code page.
  // Bytes that are not UTF-8 then pass through, and are an error only where the reader needs them.
  bool keep_stray_bytes = false;
  // Keeps byte order marks, line ends and DOS's end of file, for text that is written out again.
  bool verbatim = false;
};

// Turns a file's bytes into UTF-8 with no byte order mark and LF line ends. Every reader of text
// uses it, most through `decode_text`.
class TextDecoder {
 public:
  // `head` is the start of the file. Throws Error if the declared encoding is unknown.
  TextDecoder(std::string_view head, std::string file, TextOptions options = {});

  // Appends the file's next bytes to `text`, which starts on line `first_line`. Throws Error if
  // they are binary, or not in the encoding.
  void decode(std::string_view bytes, bool is_last, std::string& text, int first_line = 1);

  // UTF-8 text in the file's encoding.
  std::string encode(std::string_view text) const;

 private:
  bool convert(std::string_view bytes, bool is_last, std::string& text);
  void normalize(std::string& text, std::size_t from);

  std::string file_;
  TextOptions options_;
  std::string encoding_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  bool at_start_ = true;
  bool after_cr_ = false;
};

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";  // once decoded

// Decodes a whole file. Throws Error, naming `file`.
std::string decode_text(std::string_view bytes, const std::string& file,
                        const TextOptions& options = {});

// The line and column of a byte offset in decoded text.
SourceLocation place_in(std::string_view text, std::size_t offset, const std::string& file);

}  // namespace animac
