// What DPF's wrappers call, once cmake/PluginPatches.cmake has mended them.
#pragma once

#include <cstdint>

namespace animac {

// [audio] As `HostValues::schedule`. `plugin` is DPF's instance pointer.
void schedule_parameter(void* plugin, std::uint32_t index, std::uint32_t offset, double value,
                        bool ramps) noexcept;

// [any] In samples.
std::uint32_t latency_of(void* plugin) noexcept;

// Lists the channels of a VST3 host's buses, of these widths. Any that it leaves out is null.
template <class Bus, class Sample, int Count>
void list_channels(const Bus* buses, int bus_count, const int (&widths)[Count],
                   Sample** channels) noexcept {
  for (int bus = 0; bus < Count; ++bus) {
    const bool is_there =
        buses != nullptr && bus < bus_count && buses[bus].channel_buffers_32 != nullptr;
    for (int i = 0; i < widths[bus]; ++i)
      *channels++ =
          is_there && i < buses[bus].num_channels ? buses[bus].channel_buffers_32[i] : nullptr;
  }
}

}  // namespace animac
