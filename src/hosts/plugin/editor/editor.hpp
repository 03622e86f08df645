#pragma once

#include "hosts/plugin/editor/plugin_panel_model.hpp"
#include "ui/controls/picture_pane.hpp"
#include "ui/controls/scope_view.hpp"
#include "ui/controls/values_pane.hpp"

namespace animac {

// What the plug-in's window shows: the panel's panes, under a bar of its own.
class Editor {
 public:
  // The host outlives it.
  Editor(std::shared_ptr<PluginCore> core, EditorHost& host);

  // The steps of a GUI frame, in order. `draw` goes within Dear ImGui's, with the renderer's copy
  // of the picture.
  const ScopeView& update();
  void draw(void* picture);
  void finish();

 private:
  // All that belongs to one rig.
  struct Panes {
    Panes(PluginCore& core, EditorHost& host, PluginCore::View view)
        : model(core, host, std::move(view)) {}

    PluginPanelModel model;
    PicturePane picture;
    ValuesPane values;
  };

  using Setter = void (PluginCore::*)(const std::string&);

  void change(const std::function<void()>& work);
  void open_rig(const std::string& name);
  void draw_bar();
  void draw_chooser(const char* name, const std::string& shown, std::vector<std::string> choices,
                    Setter set);
  void draw_output_menu();
  void draw_left_pane();
  void draw_bone_slot();
  void draw_status();
  void draw_notice(const ScreenBox& area);

  std::shared_ptr<PluginCore> core_;
  EditorHost& host_;
  std::vector<std::string> rigs_, controllers_, scopes_;
  std::unique_ptr<Panes> panes_;
  std::optional<std::string> rig_to_confirm_;
  std::string typed_scope_;

  ScopeView scope_view_;
  std::shared_ptr<Player> shown_player_;
  std::vector<float> samples_;
  int picture_size_ = 512;
};

}  // namespace animac
