#pragma once

namespace animac {

// How many cores this process may run on.
int usable_cores() noexcept;

}  // namespace animac
