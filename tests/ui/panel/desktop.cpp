#include "ui/panel/desktop.hpp"

#include <SDL.h>

#include <csignal>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "media/output_file.hpp"
#include "media/png_file.hpp"
#include "platform/environment.hpp"

namespace animac::test {

bool Desktop::is_possible() {
  const bool found =
      Process({"sh", "-c", "command -v Xvfb && command -v xdotool"}).wait().status == 0;
  if (!found) std::cout << "SKIPPED: Xvfb or xdotool is not installed\n";
  return found;
}

// Software drawing keeps a GPU's driver, and its leaks, out of the sanitizers' sight.
Desktop::Desktop(const std::string& size)
    : server_(std::make_unique<Process>(std::vector<std::string>{
          "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", size + "x24",
          "-fbdir", folder.path().string()})) {
  if (!eventually([&] { return server_->out().ends_with('\n'); }))
    throw std::runtime_error("Xvfb did not start; it said: " + server_->err());
  environment_ = {"DISPLAY=:" + std::to_string(std::stoi(server_->out())),
                  "SDL_VIDEODRIVER=x11",
                  "SDL_RENDER_DRIVER=software",
                  "SDL_FRAMEBUFFER_ACCELERATION=0",
                  "XDG_CONFIG_HOME=" + folder / "settings",
                  "GDK_SCALE=1",
                  "SSH_CONNECTION=",
                  "JACK_DEFAULT_SERVER=animac-test-none",
                  "DBUS_SESSION_BUS_ADDRESS=disabled:"};
  for (const std::string& entry : environment_) {
    const std::size_t equals = entry.find('=');
    setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }
}

void Desktop::end() noexcept {
  try {
    if (server_) server_->signal(SIGTERM);
    if (server_) server_->wait(20);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  server_.reset();
}

std::string Desktop::xdotool(std::vector<std::string> words) const {
  words.insert(words.begin(), "xdotool");
  return Process(std::move(words), environment_).wait().out;
}

PlayRequest playing(const std::string& rig) {
  PlayRequest request;
  request.tape.program.rig = rig;
  request.signal.rate_hz = 48000;
  return request;
}

PanelFixture::PanelFixture(const Desktop& desktop, const PlayRequest& request)
    : app({request, true}, [](auto /*warnings*/) {}, {}), panel(app, {}), desktop_(desktop) {
  point_at({5, 5});
}

// Painting with no GPU would take most of these tests' time, so all but one pixel is clipped. The
// pause keeps the pace of a real window.
void PanelFixture::draw(int pictures) {
  constexpr SDL_Rect corner{0, 0, 1, 1};
  for (int i = 0; i < pictures; ++i) {
    SDL_RenderSetViewport(panel.window().renderer(), &corner);
    panel.step();
    std::this_thread::sleep_for(LivePicture::period);
  }
}

bool PanelFixture::step_until(const std::function<bool()>& is_so) {
  return eventually(
      [&] {
        draw(1);
        return is_so();
      },
      30);
}

ScreenBox PanelFixture::place(const std::string& name) {
  if (!step_until([&] { return model().places.contains(name); }))
    throw std::runtime_error("nothing is named " + name);
  draw(2);  // a pop-up takes a GUI frame to find its position
  return model().places.at(name);
}

ImVec2 PanelFixture::in_picture(float x, float y) {
  const ScreenBox box = place("Picture");
  return box.middle() + ImVec2(x, -y) * (box.size().x / 2);
}

void PanelFixture::point_at(ImVec2 point) {
  point = {std::round(point.x), std::round(point.y)};
  desktop_.xdotool(
      {"mousemove", std::to_string(std::lround(point.x)), std::to_string(std::lround(point.y))});
  step_until(
      [&] { return ImGui::GetIO().MousePos.x == point.x && ImGui::GetIO().MousePos.y == point.y; });
  draw(1);
}

void PanelFixture::set_button(int button, bool is_down) {
  desktop_.xdotool({is_down ? "mousedown" : "mouseup", std::to_string(button)});
  step_until([&] { return ImGui::GetIO().MouseDown[button == 1 ? 0 : 1] == is_down; });
  draw(1);
}

void PanelFixture::click(const std::string& name, int button) {
  point_at(place(name).middle());
  set_button(button, true);
  set_button(button, false);
}

void PanelFixture::drag(ImVec2 from, ImVec2 to) {
  point_at(from);
  set_button(1, true);
  point_at((from + to) * 0.5F);
  point_at(to);
  set_button(1, false);
}

void PanelFixture::keys(std::vector<std::string> words) {
  desktop_.xdotool(std::move(words));
  draw(8);
}

void PanelFixture::enter(const std::string& text) {
  step_until([] { return ImGui::GetIO().WantTextInput; });
  keys({"type", text});
  keys({"key", "Return"});
  step_until([] { return !ImGui::GetIO().WantTextInput; });
}

// A file manager would do this by XDND, which SDL turns into the same event. It is not pushed on to
// SDL's queue, since sdl2-compat cannot translate a drop in that direction.
void PanelFixture::drop(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    SDL_Event event{};
    event.drop = {
        .type = SDL_DROPFILE, .file = SDL_strdup(path.c_str()), .windowID = panel.window().id()};
    panel.handle_event(event);
  }
  draw(3);
  finish_opening();
}

void PanelFixture::finish_opening() {
  step_until([&] { return !model().session.jobs.is_busy(); });
  draw(2);
}

void PanelFixture::photograph(const std::string& name) {
  const std::filesystem::path folder = environment_variable("ANIMAC_PICTURES");
  if (!folder.empty()) point_at({5, 5});  // so that no tooltip shows
  SDL_RenderSetViewport(panel.window().renderer(), nullptr);
  panel.step();
  if (folder.empty()) return;
  const auto [width, height] = panel.window().pixels();
  std::vector<std::uint8_t> rgb(std::size_t{3} * width * height);
  SDL_RenderReadPixels(panel.window().renderer(), nullptr, SDL_PIXELFORMAT_RGB24, rgb.data(),
                       3 * width);
  write_file(folder / (name + ".png"), encode_png(width, height, rgb));
}

double PanelFixture::value(const std::string& path) {
  const std::vector<ParamId> ids = model().program().rig.params().match(path);
  return ids.empty() ? NAN : model().frame().values[ids.front()];
}

bool PanelFixture::shows(const std::string& path, double wanted, double margin) {
  const bool does = step_until([&] { return std::abs(value(path) - wanted) <= margin; });
  if (!does) std::cout << path << " is " << value(path) << '\n';
  return does;
}

}  // namespace animac::test
