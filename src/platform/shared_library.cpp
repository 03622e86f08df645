#include "platform/shared_library.hpp"

#ifdef _WIN32
#include "platform/windows/system.hpp"
#else
#include <dlfcn.h>
#endif

namespace animac {

SharedLibrary::SharedLibrary(std::span<const char* const> names) noexcept {
  for (const char* name : names) {
#ifdef _WIN32
    handle_ = LoadLibraryW(to_utf16(name).c_str());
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
