#include "app/edit/rig_document.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/text.hpp"
#include "platform/folders.hpp"
#include "media/output_file.hpp"
#include "load/text/text_file.hpp"
#include "media/toml_append.hpp"
#include "load/text/toml/text.hpp"
#include "load/program/shipped_files.hpp"

namespace animac {
namespace {

constexpr std::size_t most_undos = 200;

constexpr const char* first_bone = R"(format = 1

[navel]
y = -0.2

[camera]
pitch = 8
perspective = 0.15

[[bone]]
name = "body"
length = 0.45
r = 0.13
profile = [0.45, 0.85, 1, 0.95, 0.75, 0.4]
)";

std::string plain_file(const std::filesystem::path& path) {
  return plain_text(read_text_bytes(path), path.string());
}

std::filesystem::path real_folder_of(const std::filesystem::path& file) {
  std::error_code unknown;
  return weakly_canonical(absolute(file, unknown).parent_path(), unknown);
}

}  // namespace

std::string moved_rig(const std::string& text, const std::filesystem::path& from,
                      const std::filesystem::path& to) {
  if (from == to) return text;
  TomlText toml(text, "");
  // Each change parses it afresh, so they are found by their order.
  const auto files = [&toml] {
    std::vector<const TomlNode*> found;
    const std::function<void(const TomlNode&)> search = [&](const TomlNode& table) {
      for (const TomlNode& node : table.items) {
        constexpr auto keys = std::to_array<std::string_view>(
            {"thickness", "paint", "art", "raster", "weights", "file", "folder"});
        const std::filesystem::path path = node.text;
        const bool is_word = (node.key == "weights" || node.key == "file") &&
                             !path.has_extension() && !path.has_parent_path();
        if (node.type == TomlValue::Type::text && std::ranges::count(keys, node.key) > 0 &&
            !is_word && !path.is_absolute())
          found.push_back(&node);
        if (node.key != "map") search(node);
      }
    };
    search(toml.root());
    return found;
  };
  // Each change reads the text afresh, so the names have to be found again.
  for (std::size_t left = files().size(); left > 0; --left) {
    const TomlNode& name = *files()[left - 1];
    const auto path = (from / name.text).lexically_normal().lexically_proximate(to);
    toml.replace(name, toml_quoted(path.generic_string()));
  }
  return toml.text();
}

Workbench::Workbench(std::filesystem::path file, const std::string& text)
    : file_(std::move(file)), saved_(text), now_(state_of(text, false)), kept_(now_.text) {
  base_ = now_.text->text();
  has_leftover_ = is_kept(false) || is_kept(true);
}

Workbench::State Workbench::state_of(std::string text, bool is_new,
                                     const std::filesystem::path& file) const {
  const RigHome home{(file.empty() ? file_ : file).parent_path(), shipped_folder()};
  return {std::make_shared<const RigText>(std::move(text), file_.filename().string(), home),
          is_new};
}

std::optional<RigDraft> Workbench::draft() const {
  if (!is_changed()) return std::nullopt;
  return RigDraft{file_, now_.text->text(), now_.is_new};
}

void Workbench::become(State state) {
  past_.push_back(std::exchange(now_, std::move(state)));
  if (past_.size() > most_undos) past_.pop_front();
  future_.clear();
  gesture_ = 0;
}

void Workbench::edit(const std::function<void(RigText&)>& change, unsigned gesture) {
  auto text = std::make_shared<RigText>(*now_.text);
  change(*text);
  if (text->text() == now_.text->text()) return;
  if (gesture == 0 || gesture != gesture_) become(now_);
  now_.text = std::move(text);
  gesture_ = gesture;
}

void Workbench::start_afresh() { become(state_of(first_bone, true)); }

void Workbench::step(std::deque<State>& from, std::deque<State>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(now_, from.back()));
  from.pop_back();
  gesture_ = 0;
}

bool Workbench::has_home() const {
  return !now_.is_new && !is_shipped(file_) && lower_case(file_.extension().string()) != ".wav";
}

void Workbench::check_untouched() const {
  if (std::error_code unknown;
      is_behind_ || (exists(file_, unknown) && plain_file(file_) != saved_))
    throw Error({file_.string()}, "this has been changed by another program",
                "use Save as, to keep both or to replace it");
}

std::string Workbench::text_for(const std::filesystem::path& path) const {
  return moved_rig(text(), real_folder_of(file_), real_folder_of(path));
}

void Workbench::save_as(const std::filesystem::path& path) {
  if (has_leftover_)
    throw Error("there is unsaved work from before", "restore or discard it first");
  std::error_code unknown;
  const bool is_home = has_home() && equivalent(path, file_, unknown);
  const std::filesystem::path from = real_folder_of(file_);
  const std::filesystem::path to = real_folder_of(path);
  const auto moved = [&](const State& state) {
    std::string text = moved_rig(state.text->text(), from, to);
    return text == state.text->text() ? state : state_of(std::move(text), state.is_new, path);
  };
  const State saved = moved(now_);
  write_file(path, is_home ? encoded_like(read_text_bytes(path), text()) : saved.text->text());
  forget_kept(now_.is_new);
  now_ = saved;
  for (std::deque<State>* states : {&past_, &future_})
    std::ranges::transform(*states, states->begin(), moved);
  if (now_.is_new) {  // what came before is another rig
    std::erase_if(past_, [](const State& state) { return !state.is_new; });
    for (State& state : past_) state.is_new = false;
    future_.clear();
  }
  file_ = path;
  saved_ = base_ = text();
  now_.is_new = is_behind_ = false;
  kept_ = now_.text;
}

// The hash of its whole path tells apart rigs of one name.
std::filesystem::path Workbench::kept_file(bool is_new) const {
  std::error_code unknown;
  const std::uint32_t hash = hash_of(weakly_canonical(absolute(file_, unknown), unknown).string());
  return config_folder() / "unsaved" /
         fmt::format("{}-{:08x}{}.toml", file_.stem().string(), hash, is_new ? "-new" : "");
}

std::string Workbench::kept_heading() const {
  return fmt::format("# Unsaved work, from a file whose hash was {:08x}\n",
                     is_behind_ ? 0 : hash_of(saved_));
}

bool Workbench::is_kept(bool is_new) const {
  std::error_code unknown;
  return !config_folder().empty() && exists(kept_file(is_new), unknown);
}

void Workbench::forget_kept(bool is_new) const {
  if (std::error_code stuck; is_kept(is_new)) remove(kept_file(is_new), stuck);
}

// A new creature and the rig that it took the place of are kept apart.
void Workbench::keep() {
  if (has_leftover_ || std::exchange(kept_, now_.text) == now_.text) return;
  if (!now_.is_new && std::ranges::none_of(future_, &State::is_new)) forget_kept(true);
  if (!is_changed()) return forget_kept(false);
  if (config_folder().empty())
    throw Error("unsaved work cannot be kept, as there is no folder for settings", "save often");
  std::error_code ignored;  // writing will fail too, and say why
  create_directories(kept_file(false).parent_path(), ignored);
  write_file(kept_file(now_.is_new), kept_heading() + text());
}

void Workbench::restore_leftover() {
  for (const bool is_new : {false, true}) {
    if (!is_kept(is_new)) continue;
    const std::string kept = plain_file(kept_file(is_new));
    become(state_of(kept.substr(kept.find('\n') + 1), is_new));
    is_behind_ |= !is_new && !kept.starts_with(kept_heading());
  }
  has_leftover_ = false;
}

void Workbench::discard_leftover() {
  for (const bool is_new : {false, true}) forget_kept(is_new);
  has_leftover_ = false;
}

}  // namespace animac
