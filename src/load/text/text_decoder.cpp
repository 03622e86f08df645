#include "load/text/text_decoder.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/utf8.hpp"
#include "load/text/byte_order_marks.hpp"

namespace animac {
namespace {

// The form of Unicode that ICU finds, or else `otherwise`. Its guesses at code pages are not used,
// since a wrong one would change names silently.
std::string detect_encoding(std::string_view head, const std::string& otherwise) {
  head = head.substr(0, 64);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), head.data(), static_cast<int>(head.size()), &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    const std::string_view name = ucsdet_getName(match, &status);
    // UTF-16 needs no mark. Any bytes at all score 10 as that.
    const int needed = name.starts_with("UTF-16") ? 11 : 100;
    if (name.starts_with("UTF-") && ucsdet_getConfidence(match, &status) >= needed)
      return std::string(name);
  }
  return otherwise.empty() ? "UTF-8" : otherwise;
}

}  // namespace

TextDecoder::TextDecoder(std::string_view head, std::string file, TextOptions options)
    : file_(std::move(file)),
      options_(std::move(options)),
      encoding_(detect_encoding(head, options_.declared_encoding)),
      converter_(nullptr, ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding_.c_str(), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (status > U_ZERO_ERROR) {
    throw Error({file_, 1, 1}, "no encoding is named " + in_quotes(encoding_),
                "save the file as UTF-8 text");
  }
}

void TextDecoder::decode(std::string_view bytes, bool is_last, std::string& text, int first_line) {
  const std::size_t from = text.size();
  const bool is_valid = convert(bytes, is_last, text);
  if (!options_.verbatim) normalize(text, from);

  if (is_last && options_.keep_stray_bytes) {
    // Some exporters pad the file with zeros.
    if (const std::size_t last = text.find_last_not_of('\0'); last != std::string::npos)
      text.resize(last + 1);
  }
  const std::size_t zero = text.find('\0', from);
  if (is_valid && zero == std::string::npos) return;
  SourceLocation place = place_in(text, zero, file_);
  place.line += first_line - 1;
  const bool is_narrow = ucnv_getMinCharSize(converter_.get()) == 1;
  if (zero != std::string::npos || (is_narrow && bytes.find('\0') != std::string_view::npos)) {
    throw Error({file_, place.line, 1}, "this is binary data and not text",
                "check that it is the file you meant, saved as UTF-8");
  }
  throw Error(place, "this character is not in " + encoding_, "save the file as UTF-8 text");
}

// Stops at the first character that is not in the encoding, and returns false.
bool TextDecoder::convert(std::string_view bytes, bool is_last, std::string& text) {
  if (options_.keep_stray_bytes && encoding_ == "UTF-8") {
    text += bytes;
    return true;
  }
  // A shell's >> may leave an odd byte at the end of UTF-16, which is no loss.
  is_last = is_last && ucnv_getMinCharSize(converter_.get()) == 1;
  UErrorCode status = U_ZERO_ERROR;
  std::u16string units;
  do {
    const std::string_view block = bytes.substr(0, 65536);
    bytes.remove_prefix(block.size());
    units.resize(2 * block.size() + 16);  // so that no surrogate pair is split
    const char* source = block.data();
    char16_t* end = units.data();
    ucnv_toUnicode(converter_.get(), &end, units.data() + units.size(), &source,
                   source + block.size(), nullptr, static_cast<UBool>(is_last && bytes.empty()),
                   &status);
    icu::UnicodeString(units.data(), static_cast<int>(end - units.data())).toUTF8String(text);
  } while (!bytes.empty() && status <= U_ZERO_ERROR);
  return status <= U_ZERO_ERROR;
}

void TextDecoder::normalize(std::string& text, std::size_t from) {
  if (std::exchange(at_start_, false))
    text.erase(from, byte_order_marks_size(std::string_view(text).substr(from)));
  std::size_t kept = after_cr_ ? from : std::min(text.find('\r', from), text.size());
  for (const char byte : std::string_view(text).substr(kept)) {
    if (byte != '\n' || !after_cr_) text[kept++] = byte == '\r' ? '\n' : byte;
    after_cr_ = byte == '\r';
  }
  text.resize(kept);
}

std::string TextDecoder::encode(std::string_view text) const {
  const auto units = icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())});
  const char* const name = encoding_.c_str();
  std::string bytes(static_cast<std::size_t>(units.extract(0, units.length(), nullptr, 0, name)),
                    0);
  units.extract(0, units.length(), bytes.data(), static_cast<std::uint32_t>(bytes.size()), name);
  return bytes;
}

std::string decode_text(std::string_view bytes, const std::string& file,
                        const TextOptions& options) {
  std::string text;
  TextDecoder(bytes, file, options).decode(bytes, true, text);
  if (!options.verbatim && text.ends_with('\x1a')) text.pop_back();  // DOS's end of file
  return text;
}

SourceLocation place_in(std::string_view text, std::size_t offset, const std::string& file) {
  text = text.substr(0, offset);
  return {file, static_cast<int>(std::ranges::count(text, '\n')) + 1,
          static_cast<int>(count_characters(text.substr(text.rfind('\n') + 1))) + 1};
}

}  // namespace animac
