#pragma once

#include <span>

namespace animac {

// A library that is loaded when first needed, so that other runs start without it. It is never
// unloaded.
class SharedLibrary {
 public:
  // Takes the first of `names` that loads.
  explicit SharedLibrary(std::span<const char* const> names) noexcept;

  // Null if the library or the function is missing.
  void* find(const char* function) const noexcept;

 private:
  void* handle_ = nullptr;
};

}  // namespace animac
