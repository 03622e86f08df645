// What the knobs show of parameters, and how they change them.

#include <algorithm>
#include <cmath>

#include "app/edit/param_labels.hpp"
#include "app/edit/renumbered.hpp"
#include "core/engine/program_lanes.hpp"
#include "ui/controls/panel_model.hpp"

namespace animac {

Movers PanelModel::movers() const noexcept {
  return is_building() ? Movers::of(document_->editor().contents()) : Movers::of(program());
}

// A tape has the sum, and not its parts.
Range PanelModel::swing(ParamId id) const {
  return frame_.tape.present && !is_building() ? Range{0, 0} : movers().swing_of(id, values());
}

float PanelModel::setting(ParamId id) const {
  const auto own = std::ranges::lower_bound(frame_.unmodulated, id, {}, &ParamValue::id);
  if (is_building() || own == frame_.unmodulated.end() || own->id != id) return value(id);
  const Range added = swing(id);
  return added.min == added.max ? value(id) : rig().params().spec(id).constrain(own->value);
}

std::string PanelModel::label(ParamId id) const { return param_label(rig(), id); }

void PanelModel::drag_param(ParamId id, double distance, bool in_text) {
  const auto [place, is_new] = drags_.try_emplace(
      id, DragState{in_text || !is_building() ? setting(id) : frame_.values[id]});
  DragState& drag = place->second;
  const ParamSpec& row = rig().params().spec(id);
  distance = std::clamp<double>(drag.start + distance, row.limits.min, row.limits.max) - drag.start;
  if (distance == drag.sent) return;
  if (in_text) {
    if (drag.sent == 0) send(Release{id});
    pending_.push_back({id, row.constrain(drag.start + distance)});
  } else {
    send(Nudge{id, static_cast<float>(distance - drag.sent)});
  }
  drag.sent = distance;
}

// Other controllers may also be moving it, so this sends the difference, except for a choice.
void PanelModel::set(ParamId id, double value) {
  const ParamSpec& row = rig().params().spec(id);
  const float goal = row.constrain(value);
  if (is_building()) {
    send(Release{id});
    pending_.push_back({id, goal});
  } else if (row.kind == Kind::choice) {
    send(SetValue{id, goal});
  } else {
    send(Nudge{id, goal - setting(id)});
  }
}

void PanelModel::fade(ParamId id, float value) {
  constexpr float smooth_s = 0.15F;
  if (is_building()) return set(id, value);
  send(Release{id});  // of any nudges, which would be added
  send(SetValue{id, value, smooth_s});
}

std::vector<ParamValue> PanelModel::moved_among(std::span<const ParamId> ids) const {
  constexpr float least_share = 1e-3F;  // of its travel; the end of a glide is less
  std::vector<ParamValue> moved;
  if (is_building() || frame_.tape.present) return moved;
  for (const ParamId id : ids) {
    const Range travel = spec(id).travel;
    if (std::abs(value(id) - rig().rest()[id]) > least_share * (travel.max - travel.min))
      moved.push_back({id, value(id)});
  }
  if (moved.empty()) return moved;
  const std::vector<ParamId> automated = automated_ids(program());
  std::erase_if(moved, [&](const ParamValue& each) {
    return std::ranges::binary_search(automated, each.id) || each.id == param_id("voice.wheel");
  });
  return moved;
}

void PanelModel::keep(std::span<const ParamValue> moved) {
  const auto write = [&](RigEditor& text) {
    text.set(renumbered(moved, program().rig, text.rig()));
  };
  if (!edit(write)) return;
  for (const auto [id, position] : moved) {
    send(Release{id});  // of any nudges, which would be added to the new value
    send(SetValue{id, position});
    released_.push_back(id);
  }
}

void PanelModel::keep_if_possible(ParamValue value) {
  if (is_building() || !may_edit()) return;
  const std::optional<Mover> owner = owner_of(rig().params(), value.id);
  if (owner && !document_->editor().owns(owner->family, owner->index)) return;
  defer([this, value] { keep({&value, 1}); });
}

void PanelModel::reset(ParamId id) {
  if (!is_building()) return send(Release{id});
  if (const ParamSpec row = spec(id); row.path != "bone.*.length") set(id, row.default_value);
}

}  // namespace animac
