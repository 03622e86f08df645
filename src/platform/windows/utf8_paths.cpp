// Before GCC 12.3, a std::filesystem::path reads a string in the C locale's code page, though it
// writes one as UTF-8 (its bug 95048). So the linker sends calls to codecvt<wchar_t, char>::do_in
// here.

#include <locale>

#include "platform/windows/system.hpp"

// What is not UTF-8 becomes U+FFFD, so that a damaged name is only a missing file.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring units = animac::to_utf16({from, from_end});
  const bool fits = std::ssize(units) <= to_end - to;
  from_next = fits ? from_end : from;
  to_next = to + (fits ? units.copy(to, units.size()) : 0);
  return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}
