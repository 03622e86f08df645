#include "platform/shared_library.hpp"

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace animac {

SharedLibrary::SharedLibrary(std::span<const char* const> names) noexcept {
  for (const char* name : names) {
#ifdef _WIN32
    handle_ = LoadLibraryA(name);
#else
    handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
#endif
    if (handle_ != nullptr) break;
  }
}

void* SharedLibrary::find(const char* function) const noexcept {
  if (handle_ == nullptr) return nullptr;
#ifdef _WIN32
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), function));
#else
  return dlsym(handle_, function);
#endif
}

}  // namespace animac
