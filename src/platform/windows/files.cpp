#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <random>
#include <vector>

#include "platform/windows/system.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// The system's own messages are in the code page.
std::error_code last_file_error() {
  const DWORD code = GetLastError();
  const std::error_condition known =
      std::system_category().default_error_condition(static_cast<int>(code));
  const int number = code == ERROR_SHARING_VIOLATION               ? EBUSY
                     : known.category() == std::generic_category() ? known.value()
                                                                   : EIO;
  return {number, std::generic_category()};
}

// No child inherits it.
OwnedHandle open_shared(const fs::path& path, DWORD access, DWORD creation, DWORD flags) {
  const HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, creation, flags, nullptr);
  return OwnedHandle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

std::FILE* stream_over(OwnedHandle file, const char* mode) {
  if (!file) {
    errno = last_file_error().value();
    return nullptr;
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(file.get()), _O_NOINHERIT);
  if (descriptor < 0) return nullptr;
  file.release();
  std::FILE* const stream = _fdopen(descriptor, mode);
  if (stream == nullptr) _close(descriptor);
  return stream;
}

// Only this can replace a file that is open, and only on NTFS.
bool rename_as_posix(const fs::path& from, const fs::path& to) {
  constexpr auto rename_with_flags =
      static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD replace_if_exists = 1, posix_semantics = 2;
  std::error_code unknown;
  const std::wstring name = absolute(to, unknown).native();
  std::vector<FILE_RENAME_INFO> request(2 +
                                        name.size() * sizeof(wchar_t) / sizeof(FILE_RENAME_INFO));
  *reinterpret_cast<BYTE*>(request.data()) = replace_if_exists | posix_semantics;
  request[0].FileNameLength = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  std::memcpy(reinterpret_cast<char*>(request.data()) + offsetof(FILE_RENAME_INFO, FileName),
              name.data(), request[0].FileNameLength);
  const OwnedHandle file = open_shared(from, DELETE, OPEN_EXISTING, 0);
  return file &&
         SetFileInformationByHandle(file.get(), rename_with_flags, request.data(),
                                    static_cast<DWORD>(request.size() * sizeof request[0])) != 0;
}

}  // namespace

std::FILE* open_stream(const fs::path& path, const char* mode) {
  const std::string_view letters = mode;
  const bool writes = letters.starts_with('w');
  const bool does_both = letters.find('+') != letters.npos;
  const DWORD access = does_both ? GENERIC_READ | GENERIC_WRITE
                       : writes  ? GENERIC_WRITE
                                 : GENERIC_READ;
  const DWORD creation = !writes                  ? OPEN_EXISTING
                         : letters.ends_with('x') ? CREATE_NEW
                                                  : CREATE_ALWAYS;
  return stream_over(open_shared(path, access, creation, FILE_ATTRIBUTE_NORMAL), does_both ? "r+b"
                                                                                 : writes  ? "wb"
                                                                                           : "rb");
}

std::FILE* open_temporary_stream() {
  std::error_code unknown;
  std::random_device random;
  const fs::path path =
      fs::temp_directory_path(unknown) / fmt::format("animac-{:08x}{:08x}", random(), random());
  return stream_over(open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE),
                     "r+b");
}

bool seek_stream(std::FILE* stream, std::int64_t offset) {
  return _fseeki64(stream, offset, SEEK_SET) == 0;
}

// A virus scanner or an indexer holds a new file for a moment, so a refusal is tried again.
void rename_over(const fs::path& from, const fs::path& to, std::error_code& failure) {
  const DWORD attributes = GetFileAttributesW(to.c_str());
  const bool is_read_only =
      attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
  if (is_read_only) SetFileAttributesW(to.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
  for (DWORD pause_ms = 1; pause_ms < 1000; pause_ms *= 2) {
    if (rename_as_posix(from, to) ||
        MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING))
      return failure.clear();
    failure = last_file_error();
    if (failure != std::errc::permission_denied && failure != std::errc::device_or_resource_busy)
      break;
    Sleep(pause_ms);
  }
  if (is_read_only) SetFileAttributesW(to.c_str(), attributes);
}

fs::file_time_type modification_time(const fs::path& path, std::error_code& failure) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  constexpr std::chrono::sys_days epoch = std::chrono::year(1601) / 1 / 1;
  WIN32_FILE_ATTRIBUTE_DATA facts{};
  if (GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &facts) == 0) {
    failure = last_file_error();
    return fs::file_time_type::min();
  }
  failure.clear();
  const FILETIME& time = facts.ftLastWriteTime;
  return std::chrono::file_clock::from_sys(
      epoch + Ticks(std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime));
}

}  // namespace animac
