#include "hosts/plugin/dpf/gl_gui.hpp"

#include <Base.hpp>
#include <OpenGL-include.hpp>
#include <algorithm>
#include <array>
#include <utility>

namespace animac {
namespace {

namespace dgl = DGL_NAMESPACE;

constexpr auto dgl_keys = std::to_array<std::pair<ImGuiKey, unsigned>>({
    {ImGuiKey_LeftArrow, dgl::kKeyLeft},
    {ImGuiKey_RightArrow, dgl::kKeyRight},
    {ImGuiKey_Home, dgl::kKeyHome},
    {ImGuiKey_End, dgl::kKeyEnd},
    {ImGuiKey_Delete, dgl::kKeyDelete},
    {ImGuiKey_Backspace, dgl::kKeyBackspace},
    {ImGuiKey_Enter, '\r'},
    {ImGuiKey_Escape, dgl::kKeyEscape},
    {ImGuiKey_A, 'a'},
    {ImGuiKey_C, 'c'},
    {ImGuiKey_V, 'v'},
    {ImGuiKey_X, 'x'},
});

void press_keys(const GlGui::Input& input) {
  GuiContext::set_modifiers((input.modifiers & dgl::kModifierShift) != 0,
                            (input.modifiers & dgl::kModifierControl) != 0,
                            (input.modifiers & dgl::kModifierSuper) != 0);
  for (const auto& [name, code] : dgl_keys) {
    if (input.key == code) GuiContext::set_key(name, input.is_down);
  }
}

void* fill_texture(unsigned& name, int width, int height, GLenum order, const void* pixels,
                   GLint kept) {
  if (name == 0) glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, kept, width, height, 0, order, GL_UNSIGNED_BYTE, pixels);
  return reinterpret_cast<void*>(std::uintptr_t{name});  // NOLINT(performance-no-int-to-ptr)
}

void draw_triangles(const ImDrawList& list, float height) {
  constexpr GLsizei stride = sizeof(ImDrawVert);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const auto [left, top, right, bottom] = command.ClipRect;
    if (command.ElemCount == 0 || right <= left || bottom <= top) continue;
    glScissor(static_cast<GLint>(left), static_cast<GLint>(height - bottom),
              static_cast<GLsizei>(right - left), static_cast<GLsizei>(bottom - top));
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    glVertexPointer(2, GL_FLOAT, stride, &first.pos);
    glTexCoordPointer(2, GL_FLOAT, stride, &first.uv);
    glColorPointer(4, GL_UNSIGNED_BYTE, stride, &first.col);
    // An ImTextureID is a pointer or an integer, by version.
    glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>((std::uintptr_t)command.GetTexID()));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
}

void draw_frame(const ImDrawData& data, ImVec2 size) {
  glViewport(0, 0, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y));
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, size.x, size.y, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (const GLenum feature : {GL_BLEND, GL_SCISSOR_TEST, GL_TEXTURE_2D}) glEnable(feature);
  for (const GLenum array : {GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY})
    glEnableClientState(array);
  for (int i = 0; i < data.CmdListsCount; ++i) draw_triangles(*data.CmdLists[i], size.y);
  glDisable(GL_SCISSOR_TEST);
}

std::recursive_mutex& imgui_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace

GlGui::Turn::Turn(ImGuiContext* context) : lock_(imgui_mutex()) {
  ImGui::SetCurrentContext(context);
}

GlGui::GlGui() {
  const Turn turn(nullptr);
  context_ =
      std::make_unique<GuiContext>([this](const unsigned char* pixels, int width, int height) {
        return fill_texture(font_, width, height, GL_RGBA, pixels, GL_RGBA);
      });
}

GlGui::~GlGui() {
  const Turn turn = take_turn();
  for (const unsigned texture : {font_, picture_}) glDeleteTextures(1, &texture);
  context_.reset();
}

void* GlGui::upload(std::span<const std::uint32_t> picture, int size) {
  if (picture.empty()) return nullptr;
  return fill_texture(picture_, size, size, GL_BGRA, picture.data(), GL_RGB);
}

// A frame sees one press or release, or a quick click would be lost.
void GlGui::take_inputs() {
  ImGuiIO& io = ImGui::GetIO();
  for (bool is_press = false; !is_press && !inputs_.empty(); inputs_.pop_front()) {
    const Input& input = inputs_.front();
    press_keys(input);
    io.MousePos = input.pointer.value_or(io.MousePos);
    io.MouseWheel += input.wheel;
    if (input.button) io.MouseDown[*input.button] = input.is_down;
    io.AddInputCharactersUTF8(input.text.c_str());
    is_press = input.button || std::ranges::any_of(dgl_keys, [&](const auto& key) {
                 return input.key == key.second;
               });
  }
}

void GlGui::draw(ImVec2 size, float density, const std::function<void()>& contents) {
  take_inputs();
  context_->begin_frame(size, density);
  contents();
  ImGui::Render();
  is_typing_ = ImGui::GetIO().WantTextInput;
  draw_frame(*ImGui::GetDrawData(), size);
}

}  // namespace animac
