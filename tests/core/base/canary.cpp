// Contains the bug that the named sanitizer exists to catch.

#include <array>
#include <limits>
#include <string_view>
#include <thread>
#include <vector>

#include "core/base/audio_source.hpp"

namespace {

class AllocatingSource final : public animac::AudioSource {
 public:
  int channels() const noexcept override { return 1; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    kept_.assign(out.begin(), out.end());
    out[0] = *static_cast<volatile float*>(kept_.data());
  }

 private:
  std::vector<float> kept_;
};

volatile int shared = 1;

}  // namespace

int main(int argc, char** argv) {
  const std::string_view sanitizer = argc == 2 ? argv[1] : "";
  if (sanitizer == "realtime") {
    std::array<float, 64> block{};
    AllocatingSource().process(block);
  } else if (sanitizer == "thread") {
    // Many times, since two writes at the very same moment can slip by.
    for (int i = 0; i < 100; ++i) {
      std::thread other([] { shared = 2; });
      shared = 3;
      other.join();
    }
  } else if (sanitizer == "address") {
    const std::vector<int> one(shared);
    const int* first = one.data();
    shared = first[shared];
  } else if (sanitizer == "undefined") {
    shared = shared + std::numeric_limits<int>::max();
  }
}
