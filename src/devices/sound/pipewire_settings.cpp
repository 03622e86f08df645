#include "devices/sound/pipewire_settings.hpp"

#include <pipewire/pipewire.h>

// Only after pipewire.h, which it needs.
#include <pipewire/extensions/metadata.h>
#include <pipewire/impl-module.h>

#include <charconv>
#include <chrono>
#include <memory>
#include <string_view>

namespace animac {
namespace {

struct SettingsQuery {
  std::optional<std::uint32_t> settings_id;
  int rate_hz = 0;
  bool is_answered = false;
};

void note_global(void* query, std::uint32_t id, std::uint32_t /*permissions*/, const char* type,
                 std::uint32_t /*version*/, const spa_dict* properties) {
  if (properties == nullptr || std::string_view(type) != PW_TYPE_INTERFACE_Metadata) return;
  const char* name = spa_dict_lookup(properties, PW_KEY_METADATA_NAME);
  if (name != nullptr && std::string_view(name) == "settings")
    static_cast<SettingsQuery*>(query)->settings_id = id;
}

int note_setting(void* query, std::uint32_t /*subject*/, const char* key, const char* /*type*/,
                 const char* value) {
  if (key == nullptr || value == nullptr || std::string_view(key) != "clock.force-rate") return 0;
  const std::string_view digits = value;
  std::from_chars(digits.data(), digits.data() + digits.size(),
                  static_cast<SettingsQuery*>(query)->rate_hz);
  return 0;
}

void note_answer(void* query, std::uint32_t /*id*/, int /*sequence*/) {
  static_cast<SettingsQuery*>(query)->is_answered = true;
}

// PipeWire's methods are macros in GNU C.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
int read_forced_rate_hz(pw_loop* loop, pw_context* context) {
  SettingsQuery query;
  const pw_core_events core_events{.version = PW_VERSION_CORE_EVENTS, .done = note_answer};
  const pw_registry_events registry_events{.version = PW_VERSION_REGISTRY_EVENTS,
                                           .global = note_global};
  const pw_metadata_events metadata_events{.version = PW_VERSION_METADATA_EVENTS,
                                           .property = note_setting};
  spa_hook core_hook{};
  spa_hook registry_hook{};
  spa_hook metadata_hook{};
  const std::unique_ptr<pw_core, int (*)(pw_core*)> core(pw_context_connect(context, nullptr, 0),
                                                         pw_core_disconnect);
  if (!core) return 0;

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  const auto round_trip = [&] {
    query.is_answered = false;
    pw_core_sync(core.get(), PW_ID_CORE, 0);
    pw_loop_enter(loop);
    while (!query.is_answered && std::chrono::steady_clock::now() < deadline)
      pw_loop_iterate(loop, 50);
    pw_loop_leave(loop);
  };
  using Proxy = std::unique_ptr<pw_proxy, void (*)(pw_proxy*)>;
  pw_core_add_listener(core.get(), &core_hook, &core_events, &query);
  pw_registry* registry = pw_core_get_registry(core.get(), PW_VERSION_REGISTRY, 0);
  if (registry == nullptr) return 0;
  const Proxy registry_owner(reinterpret_cast<pw_proxy*>(registry), pw_proxy_destroy);
  pw_registry_add_listener(registry, &registry_hook, &registry_events, &query);
  round_trip();
  if (!query.settings_id) return 0;

  void* settings = pw_registry_bind(registry, *query.settings_id, PW_TYPE_INTERFACE_Metadata,
                                    PW_VERSION_METADATA, 0);
  if (settings == nullptr) return 0;
  const Proxy settings_owner(static_cast<pw_proxy*>(settings), pw_proxy_destroy);
  pw_metadata_add_listener(static_cast<pw_metadata*>(settings), &metadata_hook, &metadata_events,
                           &query);
  round_trip();
  return query.rate_hz;
}
#pragma GCC diagnostic pop

}  // namespace

std::optional<int> pipewire_forced_rate_hz() {
  [[maybe_unused]] static const bool started = [] {
    pw_init(nullptr, nullptr);
    pw_log_set_level(SPA_LOG_LEVEL_NONE);
    return true;
  }();
  const std::unique_ptr<pw_loop, void (*)(pw_loop*)> loop(pw_loop_new(nullptr), pw_loop_destroy);
  if (!loop) return {};
  // A client's usual configuration would load all that it takes to play.
  const std::unique_ptr<pw_context, void (*)(pw_context*)> context(
      pw_context_new(
          loop.get(),
          pw_properties_new(PW_KEY_CONFIG_NAME, "null", "support.dbus", "false", nullptr), 0),
      pw_context_destroy);
  if (!context) return {};
  for (const char* name : {"libpipewire-module-protocol-native", "libpipewire-module-metadata"}) {
    if (pw_context_load_module(context.get(), name, nullptr, nullptr) == nullptr) return {};
  }
  const int rate_hz = read_forced_rate_hz(loop.get(), context.get());
  return rate_hz > 0 ? std::optional(rate_hz) : std::nullopt;
}

}  // namespace animac
