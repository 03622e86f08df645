// The least of a DAW, for trying the plug-ins on Windows. It plays the first second of a song at
// 48 kHz and 120 bpm, and writes X and Y to standard output as floats. A CLAP may be given a
// project's text, and may then show its window until standard input ends.
//
//   plugin-host FILE.vst3
//   plugin-host FILE.clap [PROJECT.toml] [--window]

#include <clap/entry.h>
#include <clap/ext/gui.h>
#include <clap/ext/latency.h>
#include <clap/ext/state.h>
#include <clap/plugin-factory.h>
#include <fcntl.h>
#include <io.h>
#include <travesty/audio_processor.h>
#include <travesty/component.h>
#include <travesty/factory.h>
#include <windows.h>

#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

constexpr int rate_hz = 48000, block_samples = 480;
constexpr double bpm = 120;

// X, Y, Z, left and right. The side-chain comes in the memory of the first two.
using Channels = std::array<float*, 5>;
using Process = std::function<void(std::int64_t at, Channels&)>;

void expect(bool is_so, const char* what) {
  if (is_so) return;
  std::fprintf(stderr, "the plug-in failed to %s\n", what);
  std::exit(1);
}

template <class Type>
Type* exported(HMODULE module, const char* name) {
  void* const found = reinterpret_cast<void*>(GetProcAddress(module, name));
  expect(found != nullptr, "export its entry");
  return reinterpret_cast<Type*>(found);
}

// On a thread of its own. After the first second it keeps time, for as long as it `goes_on`.
std::jthread play(Process process, std::int64_t latency, const std::atomic<bool>& goes_on) {
  return std::jthread([process, latency, &goes_on] {
    for (std::int64_t at = 0; at < rate_hz + latency || goes_on; at += block_samples) {
      float samples[5][block_samples]{};
      Channels channels{samples[0], samples[1], samples[2], samples[3], samples[4]};
      process(at, channels);
      if (at >= rate_hz) Sleep(1000 * block_samples / rate_hz);
      for (int i = 0; i < 2 * block_samples; ++i) {
        if (const std::int64_t sample = at + i / 2 - latency; sample >= 0 && sample < rate_hz)
          std::fwrite(&samples[i % 2][i / 2], sizeof(float), 1, stdout);
      }
    }
  });
}

void play_vst3(HMODULE module) {
  expect(exported<bool()>(module, "InitDll")(), "start");
  v3_plugin_factory** const factory = exported<v3_plugin_factory**()>(module, "GetPluginFactory")();
  v3_class_info info{};
  v3_component** component = nullptr;
  v3_audio_processor** processor = nullptr;
  v3_process_setup setup{V3_REALTIME, V3_SAMPLE_32, block_samples, rate_hz};
  expect(v3_cpp_obj(factory)->get_class_info(factory, 0, &info) == V3_OK &&
             v3_cpp_obj(factory)->create_instance(factory, info.class_id, v3_component_iid,
                                                  reinterpret_cast<void**>(&component)) == V3_OK &&
             v3_cpp_obj_initialize(component, nullptr) == V3_OK &&
             v3_cpp_obj_query_interface(component, v3_audio_processor_iid, &processor) == V3_OK &&
             v3_cpp_obj(processor)->setup_processing(processor, &setup) == V3_OK &&
             v3_cpp_obj(component)->set_active(component, true) == V3_OK,
         "make an instance");

  // DPF wants somewhere to report changes. An object is a pointer to its functions.
  static v3_param_value_queue_cpp queue{};
  static auto* points = &queue;
  queue.queue.add_point = [](void*, std::int32_t, double, std::int32_t*) -> v3_result {
    return V3_OK;
  };
  v3_param_changes_cpp list{};
  auto* changes = &list;
  list.changes.add_param_data = [](void*, v3_param_id*, std::int32_t*) {
    return reinterpret_cast<v3_param_value_queue**>(&points);
  };

  const auto process = [&](std::int64_t at, Channels& channels) {
    v3_process_context song{.state = V3_PROCESS_CTX_PLAYING | V3_PROCESS_CTX_PROJECT_TIME_VALID |
                                     V3_PROCESS_CTX_TEMPO_VALID,
                            .sample_rate = rate_hz,
                            .project_time_in_samples = at,
                            .project_time_quarters = static_cast<double>(at) / rate_hz * bpm / 60,
                            .bpm = bpm};
    v3_audio_bus_buffers bus{2, 0, {channels.data()}};
    v3_process_data block{V3_REALTIME, V3_SAMPLE_32, block_samples, 1, 1, &bus, &bus};
    block.output_params = reinterpret_cast<v3_param_changes**>(&changes);
    block.ctx = &song;
    expect(v3_cpp_obj(processor)->process(processor, &block) == V3_OK, "process");
  };
  const std::atomic<bool> goes_on = false;
  play(process, v3_cpp_obj(processor)->get_latency_samples(processor), goes_on).join();

  v3_cpp_obj(component)->set_active(component, false);
  v3_cpp_obj_unref(processor);
  v3_cpp_obj_terminate(component);
  v3_cpp_obj_unref(component);
  v3_cpp_obj_unref(factory);
  exported<bool()>(module, "ExitDll")();
}

template <class Extension>
const Extension& extension(const clap_plugin* plugin, const char* id) {
  return *static_cast<const Extension*>(plugin->get_extension(plugin, id));
}

// In the frame that DPF gives it.
void load_project(const clap_plugin* plugin, const fs::path& file) {
  std::string state = "__dpf_state_begin__\0project\0"s;
  std::ifstream text(file, std::ios::binary);
  for (char c = 0; text.get(c);) state += c == '%' ? "%25"s : std::string(1, c);
  state += "\0__dpf_state_end__\0\xfe\0"s;
  const clap_istream stream{
      &state, [](const clap_istream* self, void* bytes, std::uint64_t size) -> std::int64_t {
        auto& rest = *static_cast<std::string*>(self->ctx);
        size = rest.copy(static_cast<char*>(bytes), size);
        rest.erase(0, size);
        return static_cast<std::int64_t>(size);
      }};
  expect(text.eof() && extension<clap_plugin_state>(plugin, CLAP_EXT_STATE).load(plugin, &stream),
         "load the project");
}

// It floats, since Wine 8 on Xvfb showed nothing of one that was inside another.
void show_window(const clap_plugin* plugin) {
  const auto& gui = extension<clap_plugin_gui>(plugin, CLAP_EXT_GUI);
  expect(gui.create(plugin, CLAP_WINDOW_API_WIN32, true) && gui.show(plugin), "show its window");
  const std::jthread waiter([main_thread = GetCurrentThreadId()] {
    // With getchar here, the window was never painted.
    char byte = 0;
    DWORD count = 0;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), &byte, 1, &count, nullptr) && count > 0) {
    }
    PostThreadMessageW(main_thread, WM_QUIT, 0, 0);
  });
  for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0; DispatchMessageW(&message))
    TranslateMessage(&message);
  gui.destroy(plugin);
}

void play_clap(HMODULE module, const fs::path& project, bool has_window) {
  static constexpr clap_host_gui host_gui{
      [](const clap_host*) {}, [](const clap_host*, std::uint32_t, std::uint32_t) { return true; }};
  const clap_host host{CLAP_VERSION,
                       nullptr,
                       "plugin-host",
                       "",
                       "",
                       "1",
                       [](const clap_host*, const char* id) -> const void* {
                         return id == std::string(CLAP_EXT_GUI) ? &host_gui : nullptr;
                       },
                       [](const clap_host*) {},
                       [](const clap_host*) {},
                       [](const clap_host*) {}};
  const auto& entry = *exported<const clap_plugin_entry>(module, "clap_entry");
  expect(entry.init(""), "start");
  const auto* factory =
      static_cast<const clap_plugin_factory*>(entry.get_factory(CLAP_PLUGIN_FACTORY_ID));
  const clap_plugin* plugin = factory->create_plugin(factory, &host, "animac.instrument");
  expect(plugin != nullptr && plugin->init(plugin), "make an instance");
  if (!project.empty()) load_project(plugin, project);
  expect(plugin->activate(plugin, rate_hz, 1, block_samples), "activate");

  const auto process = [&](std::int64_t at, Channels& channels) {
    const double time_s = static_cast<double>(at) / rate_hz;
    const clap_event_transport song{
        .flags = CLAP_TRANSPORT_HAS_TEMPO | CLAP_TRANSPORT_HAS_BEATS_TIMELINE |
                 CLAP_TRANSPORT_HAS_SECONDS_TIMELINE | CLAP_TRANSPORT_IS_PLAYING,
        .song_pos_beats = std::llround(time_s * bpm / 60 * CLAP_BEATTIME_FACTOR),
        .song_pos_seconds = std::llround(time_s * CLAP_SECTIME_FACTOR),
        .tempo = bpm};
    std::array<clap_audio_buffer, 3> buses{
        {{&channels[0], nullptr, 2}, {&channels[2], nullptr, 1}, {&channels[3], nullptr, 2}}};
    const clap_input_events in{nullptr, [](const clap_input_events*) { return 0U; }};
    const clap_output_events out{
        nullptr, [](const clap_output_events*, const clap_event_header*) { return true; }};
    const clap_process block{at, block_samples, &song, buses.data(), buses.data(), 1, 3, &in, &out};
    expect(plugin->process(plugin, &block) == CLAP_PROCESS_CONTINUE, "process");
  };
  std::atomic<bool> goes_on = has_window;
  std::jthread audio =
      play(process, extension<clap_plugin_latency>(plugin, CLAP_EXT_LATENCY).get(plugin), goes_on);
  if (has_window) show_window(plugin);
  goes_on = false;
  audio.join();

  plugin->deactivate(plugin);
  plugin->destroy(plugin);
  entry.deinit();
}

}  // namespace

int wmain(int argc, wchar_t** argv) {
  const bool has_window = argv[argc - 1] == L"--window"s;
  if (has_window) --argc;
  expect(argc >= 2, "be named");
  _setmode(_fileno(stdout), _O_BINARY);
  const fs::path file = fs::absolute(argv[1]).make_preferred();
  const HMODULE module = LoadLibraryW(file.c_str());
  expect(module != nullptr, "load");
  file.extension() == L".vst3" ? play_vst3(module)
                               : play_clap(module, argc > 2 ? argv[2] : L"", has_window);
  FreeLibrary(module);
  expect(GetModuleHandleW(file.c_str()) == module, "stay loaded");
  return 0;
}
