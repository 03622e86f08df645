#include "ui/panel/gui.hpp"

#include <SDL.h>
#include <imgui.h>

#include <array>
#include <utility>

namespace animac {
namespace {

constexpr auto key_map = std::to_array<std::pair<ImGuiKey, SDL_Scancode>>({
    {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
    {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
    {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
    {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},
    {ImGuiKey_Home, SDL_SCANCODE_HOME},
    {ImGuiKey_End, SDL_SCANCODE_END},
    {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
    {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
    {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
#if IMGUI_VERSION_NUM >= 18900
    {ImGuiKey_KeypadEnter, SDL_SCANCODE_KP_ENTER},
#else
    {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
#endif
    {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
    {ImGuiKey_A, SDL_SCANCODE_A},
    {ImGuiKey_C, SDL_SCANCODE_C},
    {ImGuiKey_V, SDL_SCANCODE_V},
    {ImGuiKey_X, SDL_SCANCODE_X},
});

void press_key(const SDL_Keysym& key, bool is_down) {
  GuiContext::set_modifiers((key.mod & KMOD_SHIFT) != 0, (key.mod & KMOD_CTRL) != 0,
                            (key.mod & KMOD_GUI) != 0);
  for (const auto& [name, code] : key_map) {
    if (code == key.scancode) GuiContext::set_key(name, is_down);
  }
}

const char* clipboard_text() {
  static std::string text;
  char* copy = SDL_GetClipboardText();
  text = copy;
  SDL_free(copy);
  return text.c_str();
}

void draw_list(SDL_Renderer* renderer, const ImDrawList& list,
               const std::function<void()>& between) {
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const auto [left, top, right, bottom] = command.ClipRect;
    const SDL_Rect clip{static_cast<int>(left), static_cast<int>(top),
                        static_cast<int>(right - left), static_cast<int>(bottom - top)};
    if (command.ElemCount == 0 || clip.w <= 0 || clip.h <= 0) continue;
    SDL_RenderSetClipRect(renderer, &clip);
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    constexpr int stride = sizeof(ImDrawVert);
    auto* texture = reinterpret_cast<SDL_Texture*>(command.GetTexID());
    SDL_RenderGeometryRaw(renderer, texture, &first.pos.x, stride,
                          reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x,
                          stride, list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                          list.IdxBuffer.Data + command.IdxOffset,
                          static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    if (!between) continue;
    SDL_RenderFlush(renderer);
    between();
  }
}

}  // namespace

Gui::Gui(Window& window) : window_(window), context_(std::bind_front(&Gui::upload_font, this)) {
  const auto paste = [](auto* /*context*/) { return clipboard_text(); };
  const auto copy = [](auto* /*context*/, const char* text) { SDL_SetClipboardText(text); };
#if IMGUI_VERSION_NUM >= 19120
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
#else
  ImGui::GetIO().GetClipboardTextFn = paste;
  ImGui::GetIO().SetClipboardTextFn = copy;
#endif
}

Gui::~Gui() {
  if (font_ != nullptr) SDL_DestroyTexture(font_);
}

bool Gui::is_typing() const { return ImGui::GetIO().WantTextInput; }

bool Gui::handle_event(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  const auto point_at = [&](int x, int y) {
    const float scale = window_.pointer_scale();
    io.MousePos = {scale * static_cast<float>(x), scale * static_cast<float>(y)};
  };
  switch (event.type) {
    case SDL_MOUSEMOTION:
      point_at(event.motion.x, event.motion.y);
      return false;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !io.MouseDown[0])
        io.MousePos = {-FLT_MAX, -FLT_MAX};
      return false;
    case SDL_MOUSEWHEEL:
      io.MouseWheel += event.wheel.preciseY;
      return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      point_at(event.button.x, event.button.y);
      if (event.button.button == SDL_BUTTON_LEFT)
        io.MouseDown[0] = event.button.state == SDL_PRESSED;
      if (event.button.button == SDL_BUTTON_RIGHT)
        io.MouseDown[1] = event.button.state == SDL_PRESSED;
      return true;
    case SDL_TEXTINPUT:
      io.AddInputCharactersUTF8(event.text.text);
      return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP: {
      const SDL_Keysym& key = event.key.keysym;
      press_key(key, event.type == SDL_KEYDOWN);
      const bool edits = (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0 || key.sym < ' ' || key.sym > '~';
      return event.key.repeat == 0 &&
             (key.sym == SDLK_ESCAPE || key.sym == SDLK_RETURN || (edits && is_typing()));
    }
    default:
      return false;
  }
}

SDL_Texture* Gui::upload_font(const unsigned char* pixels, int width, int height) {
  if (font_ != nullptr) SDL_DestroyTexture(font_);
  font_ = SDL_CreateTexture(window_.renderer(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                            width, height);
  SDL_UpdateTexture(font_, nullptr, pixels, 4 * width);
  SDL_SetTextureBlendMode(font_, SDL_BLENDMODE_BLEND);
  return font_;
}

void Gui::begin_frame() {
  const auto [width, height] = window_.pixels();
  context_.begin_frame({static_cast<float>(width), static_cast<float>(height)}, window_.density());
}

void Gui::end_frame() { ImGui::Render(); }

void Gui::render(const std::function<void()>& between) {
  window_.clear_frame();
  const ImDrawData* data = ImGui::GetDrawData();
  for (int i = 0; data != nullptr && i < data->CmdListsCount; ++i)
    draw_list(window_.renderer(), *data->CmdLists[i], between);
}

}  // namespace animac
