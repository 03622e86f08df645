#pragma once

#include "core/base/queue.hpp"
#include "core/base/yield.hpp"

namespace animac {

// What a Pacer connects to its processor.
struct Pacing {
  Yield yield{};
  Queue<float>* monitor = nullptr;  // takes the samples for `EnginePorts::monitor_output`
};

}  // namespace animac
