#include "platform/environment.hpp"

#include <uv.h>

namespace animac {

std::string environment_variable(const char* name) {
  std::string value(256, '\0');
  std::size_t size = value.size();
  int status = uv_os_getenv(name, value.data(), &size);
  if (status == UV_ENOBUFS) {
    value.resize(size);
    status = uv_os_getenv(name, value.data(), &size);
  }
  value.resize(status == 0 ? size : 0);
  return value;
}

}  // namespace animac
