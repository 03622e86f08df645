#pragma once

#include "hosts/plugin/core/plugin_core.hpp"
#include "hosts/plugin/editor/editor_host.hpp"
#include "ui/controls/panel_model.hpp"

namespace animac {

// The panel's model while a DAW is its host, for one rig. A knob that has a host's parameter turns
// that, through the DAW. The rig's text is edited in the project, and no file is touched.
class PluginPanelModel final : public PanelModel {
 public:
  // The first two outlive it.
  PluginPanelModel(PluginCore& core, EditorHost& host, PluginCore::View view);
  ~PluginPanelModel() override;

  // Call before each GUI frame, and after its `commit`.
  void sync(PluginCore::View view);
  void tell_host();

  PluginCore& core() const noexcept { return core_; }
  const PluginCore::View& view() const noexcept { return view_; }
  // The host's parameter that moves this one, or null.
  const HostParameter* host_parameter(ParamId id) const;

  // Only those that were learned here can be changed.
  std::span<const Mapping> mappings() override;
  void unlearn(const Mapping& mapping) override;

 private:
  struct Gesture {
    float value;
    std::optional<float> sent;
    double moved_s = 0;
  };

  void deliver(const Action& action) override;
  void play_draft(const std::optional<RigDraft>& draft, bool still) override;
  bool start_learning(const std::string& learn_target) override;

  void explain_silent_notes();
  bool turn(ParamId id, const Action& action);

  PluginCore& core_;
  EditorHost& host_;
  PluginCore::View view_;
  std::map<std::size_t, Gesture> gestures_;
  std::shared_ptr<const Program> mapped_;
  std::vector<Mapping> mappings_;  // of that
  bool is_changed_ = false;        // in a way that the DAW has not seen
};

// Has the DAW see that the project has changed.
void mark_edit(PluginCore& core, EditorHost& host);

}  // namespace animac
