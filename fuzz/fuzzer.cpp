// The libFuzzer entry points. ANIMAC_FUZZ_TARGET names the target; without it, the targets are
// listed.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

#include "targets.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

const animac::fuzz::Target* chosen = nullptr;

// Text seldom parses after byte-level mutations, so these mutate whole numbers, words and lines.
class TextMutator {
 public:
  TextMutator(std::string text, unsigned seed) : text_(std::move(text)), random_(seed) {}

  std::string mutated() {
    constexpr std::string_view numeral = "0123456789.-";
    constexpr std::string_view word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    constexpr std::array extremes{
        "0",    "-0.0", "1",     "-1",    "2",    "0.5",  "90",    "180",        "360",
        "255",  "4096", "65536", "1e6",   "1e-6", "1e-9", "1e-20", "1e-40",      "1e-320",
        "9e11", "1e19", "1e30",  "-1e30", "9e29", "3e38", "1e308", "2147483647", "0.999999"};
    const std::size_t kind = below(8);
    const Piece to = kind < 4 ? run_of(numeral) : kind < 6 ? run_of(word) : line();
    std::string with;
    if (kind < 3) with = extremes[below(extremes.size())];
    if (kind == 3) with = text_of(run_of(numeral));
    if (kind == 4 || kind == 5) with = text_of(run_of(word));
    if (kind == 6) with = text_of(to) + text_of(line());
    return text_.replace(to.at, to.size, with);
  }

 private:
  struct Piece {
    std::size_t at = 0, size = 0;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string text_of(Piece piece) const { return text_.substr(piece.at, piece.size); }

  Piece run_of(std::string_view letters) {
    const std::size_t inside = text_.find_first_of(letters, below(text_.size()));
    if (inside == std::string::npos) return {text_.size()};
    const std::size_t at = text_.find_last_not_of(letters, inside) + 1;
    return {at, text_.find_first_not_of(letters, inside) - at};
  }

  Piece line() {
    const std::size_t at = text_.rfind('\n', below(text_.size())) + 1;
    return {at, std::min(text_.find('\n', at), text_.size()) + 1 - at};
  }

  std::string text_;
  std::mt19937 random_;
};

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("ANIMAC_FUZZ_TARGET");
  for (const animac::fuzz::Target& target : animac::fuzz::targets()) {
    if (name == nullptr) fmt::print("{}\n", target.name);
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  run(*chosen, {reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (!chosen->is_text || size == 0 || seed % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  const std::string text = TextMutator({data, data + size}, seed).mutated().substr(0, most);
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming)
