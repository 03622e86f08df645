#include <DistrhoUI.hpp>

#include "hosts/plugin/dpf/dpf_plugin.hpp"
#include "hosts/plugin/dpf/gl_gui.hpp"
#include "hosts/plugin/editor/editor.hpp"

namespace animac {
namespace {

// An Editor, in DPF's window.
class DpfWindow final : public DISTRHO_NAMESPACE::UI, private EditorHost {
 public:
  DpfWindow() : density_(static_cast<float>(getScaleFactor())) {
    const auto pixels = [this](float length) { return static_cast<unsigned>(length * density_); };
    setGeometryConstraints(pixels(960), pixels(480));
    if (density_ != 1) setSize(pixels(DISTRHO_UI_DEFAULT_WIDTH), pixels(DISTRHO_UI_DEFAULT_HEIGHT));
  }
  ~DpfWindow() override { close_browser(); }

 private:
  using Clock = std::chrono::steady_clock;

  // The editor reads these from the core.
  void parameterChanged(std::uint32_t /*index*/, float /*value*/) override {}
  void stateChanged(const char* /*key*/, const char* /*value*/) override {}

  void set_gesture(std::size_t parameter, bool is_held) override {
    editParameter(static_cast<std::uint32_t>(parameter), is_held);
  }
  void change_parameter(std::size_t parameter, float value) override {
    setParameterValue(static_cast<std::uint32_t>(parameter), value);
  }

  void choose_file(const char* title, FileChosen chosen) override {
    close_browser();
    DGL_NAMESPACE::FileBrowserOptions options;
    options.title = title;
    browser_ = fileBrowserCreate(getWindow().isEmbed(), getWindow().getNativeWindowHandle(),
                                 density_, options);
    file_chosen_ = std::move(chosen);
    forget_pointer();
  }
  void close_browser() {
    if (browser_ != nullptr) fileBrowserClose(std::exchange(browser_, nullptr));
  }

  // The host's own window shares this thread, so ours is drawn only 30 times a second.
  void uiIdle() override {
    if (browser_ != nullptr && fileBrowserIdle(browser_)) {
      if (const char* path = fileBrowserGetPath(browser_); path != nullptr && editor_)
        without_throwing([&] { file_chosen_(path); });
      close_browser();
    }
    if (Clock::now() - painted_ > std::chrono::milliseconds(25)) repaint();
  }
  // DGL does not say when the pointer leaves, and a tooltip would stay.
  void forget_pointer() { add_input({.pointer = ImVec2(-FLT_MAX, -FLT_MAX)}); }
  void uiFocus(bool has_focus, DGL_NAMESPACE::CrossingMode /*mode*/) override {
    if (!has_focus) forget_pointer();
  }
  void uiScaleFactorChanged(double factor) override { density_ = static_cast<float>(factor); }

  // A frame that throws leaves Dear ImGui half way through it, so both start again.
  void onDisplay() override {
    const std::shared_ptr<PluginCore>& core = DpfPlugin::core_of(getPluginInstancePointer());
    if (!core || is_drawing_) return;
    painted_ = Clock::now();
    is_drawing_ = true;
    without_throwing([&] {
      if (!gui_) gui_ = std::make_unique<GlGui>();
      if (!editor_) editor_ = std::make_unique<Editor>(core, static_cast<EditorHost&>(*this));
      draw(*gui_, *editor_);
      is_drawing_ = false;
    });
    if (!std::exchange(is_drawing_, false)) return;
    close_browser();
    editor_.reset();
    gui_.reset();
  }

  void draw(GlGui& gui, Editor& editor) {
    const GlGui::Turn turn = gui.take_turn();
    const bool was_typing = gui.is_typing();
    const ScopeView& scope = editor.update();
    void* picture = gui.upload(scope.picture(), scope.size());
    gui.draw({static_cast<float>(getWidth()), static_cast<float>(getHeight())}, density_,
             [&] { editor.draw(picture); });
    editor.finish();
    if (gui.is_typing() && !was_typing) getWindow().focus();
  }

  bool add_input(GlGui::Input input) {
    if (gui_) gui_->add_input(std::move(input));
    return true;
  }
  static ImVec2 place_of(const DGL_NAMESPACE::Point<double>& point) {
    return {static_cast<float>(point.getX()), static_cast<float>(point.getY())};
  }

  bool onMotion(const MotionEvent& event) override {
    return add_input({event.mod, place_of(event.pos)});
  }
  bool onScroll(const ScrollEvent& event) override {
    return add_input({event.mod, place_of(event.pos), place_of(event.delta).y});
  }
  bool onMouse(const MouseEvent& event) override {
    if (event.button < 1 || event.button > 2) return false;
    return add_input({.modifiers = event.mod,
                      .pointer = place_of(event.pos),
                      .button = static_cast<int>(event.button) - 1,
                      .is_down = event.press});
  }

  // Keys are the DAW's, unless text is being typed.
  bool onKeyboard(const KeyboardEvent& event) override {
    add_input({.modifiers = event.mod,
               .key = event.key == '\n' ? '\r' : event.key,
               .is_down = event.press});
    return gui_ && gui_->is_typing();
  }
  bool onCharacterInput(const CharacterInputEvent& event) override {
    if (!gui_ || !gui_->is_typing() || event.character < ' ') return false;
    return add_input({.modifiers = event.mod, .text = event.string});
  }

  float density_;
  std::unique_ptr<GlGui> gui_;
  std::unique_ptr<Editor> editor_;
  DGL_NAMESPACE::FileBrowserHandle browser_ = nullptr;
  FileChosen file_chosen_;
  Clock::time_point painted_;
  bool is_drawing_ = false;
};

}  // namespace
}  // namespace animac

DISTRHO_NAMESPACE::UI* DISTRHO_NAMESPACE::createUI() { return new animac::DpfWindow; }
