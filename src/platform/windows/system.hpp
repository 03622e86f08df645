#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

// Text is UTF-8 inside animac, and UTF-16 in every call to Windows, so the code page never counts.
namespace animac {

std::string to_utf8(std::wstring_view text);
std::wstring to_utf16(std::string_view text);

struct HandleCloser {
  void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

}  // namespace animac
