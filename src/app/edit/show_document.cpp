#include "app/edit/show_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "load/resources/file_names.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/toml_append.hpp"
#include "tape/file/reel_files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

constexpr const char* new_show_text = "format = 1\n";

// How a show in that real folder names the file.
std::string path_from(const fs::path& folder, const fs::path& file) {
  const fs::path whole = in_real_folder(file);
  if (!lies_within(whole, folder)) return whole.generic_string();
  const fs::path within = whole.lexically_relative(folder);
  return (is_bare_name(within) ? "./" : "") + within.generic_string();
}

std::string rig_name_from(const fs::path& folder, const std::string& rig) {
  const fs::path file = find_rig(disk(), rig);
  return is_shipped(disk(), file) ? file.stem().string() : path_from(folder, file);
}

fs::path rig_file_of(const ShowFile::Entry& piece, const fs::path& shipped) {
  const fs::path rig = piece.rig;
  return is_bare_name(rig) ? shipped / (lower_case(piece.rig) + ".toml") : rig;
}

void check_is_show(const fs::path& path) {
  try {
    if (TomlFile file = read_toml(path); is_show(file) || !disk().is_file(path)) return;
  } catch (const Error&) {
    if (!disk().exists(path)) return;
  }
  throw Error({path.string()}, "this is not a show, so a set does not replace it",
              "choose another name");
}

// The knobs that were learned and the scenes that were stored in a set that is no more.
void remove_untitled_sidecars() {
  const std::string start = ShowDocument::untitled_file().stem().string() + '.';
  for (const fs::path& file : disk().list(autosave_folder())) {
    if (std::error_code stuck;
        file.filename().string().starts_with(start) &&
        (file.stem().extension() == ".learned" || file.stem().extension() == ".scenes"))
      remove(file, stuck);
  }
}

}  // namespace

fs::path ShowDocument::untitled_file() { return autosave_folder() / "new-set.toml"; }

ShowDocument::ShowDocument() : ShowDocument(untitled_file(), new_show_text) {
  if (!has_autosave_) remove_untitled_sidecars();
}

ShowDocument::ShowDocument(fs::path file, std::string text)
    : file_(std::move(file)),
      is_untitled_(file_ == untitled_file()),
      saved_(std::move(text)),
      history_(state_of(saved_, {})),
      base_(editor().text()),
      autosaved_(history_.current().text),
      has_autosave_(Autosave(file_).exists()) {}

// A piece keeps the id of its namesake in `like`.
ShowDocument::State ShowDocument::state_of(std::string text, const State& like) {
  State state{std::make_shared<const ShowEditor>(std::move(text), file_.string())};
  for (const ShowFile::Entry& piece : state.text->pieces()) {
    std::size_t old = 0;
    while (old < like.ids.size() && like.text->pieces()[old].name != piece.name) ++old;
    state.ids.push_back(old < like.ids.size() ? like.ids[old] : ++last_id_);
  }
  return state;
}

ShowDocument::State ShowDocument::moved_to(const fs::path& path, const State& state) {
  if (state.text->file() == path.string()) return state;
  const fs::path from = real_folder_of(state.text->file());
  const fs::path to = real_folder_of(path);
  auto text = std::make_shared<ShowEditor>(state.text->text(), path.string());
  if (from != to)
    text->rewrite_paths([&](const std::string& written) { return path_from(to, from / written); });
  return {std::move(text), state.ids};
}

// A state from before the show was saved elsewhere gets its new paths only when it is needed.
void ShowDocument::undo() {
  history_.undo();
  history_.amend(moved_to(file_, history_.current()));
}

void ShowDocument::redo() {
  history_.redo();
  history_.amend(moved_to(file_, history_.current()));
}

void ShowDocument::check_no_autosave() const {
  if (has_autosave_)
    throw Error("there is an unsaved set from before", "restore or discard it first, under Set");
}

void ShowDocument::edit(const std::function<void(ShowEditor&, std::vector<PieceId>&)>& change) {
  check_no_autosave();
  auto text = std::make_shared<ShowEditor>(editor());
  std::vector<PieceId> new_ids = ids();
  change(*text, new_ids);
  if (text->text() != editor().text() || new_ids != ids())
    history_.push({std::move(text), std::move(new_ids)});
}

void ShowDocument::insert(std::size_t at, std::span<const std::string> rigs) {
  edit([&](ShowEditor& text, std::vector<PieceId>& order) {
    for (const std::string& rig : rigs) {
      text.insert(at, rig_name_from(real_folder_of(file_), rig));
      order.insert(order.begin() + static_cast<std::ptrdiff_t>(at++), ++last_id_);
    }
  });
}

void ShowDocument::duplicate(std::size_t piece) {
  edit([&](ShowEditor& text, std::vector<PieceId>& order) {
    text.duplicate(piece);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(piece) + 1, ++last_id_);
  });
}

void ShowDocument::remove(std::size_t piece) {
  edit([&](ShowEditor& text, std::vector<PieceId>& order) {
    text.remove(piece);
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(piece));
  });
}

void ShowDocument::clear() {
  edit([](ShowEditor& text, std::vector<PieceId>& order) {
    for (; !order.empty(); order.pop_back()) text.remove(order.size() - 1);
  });
}

void ShowDocument::move(std::size_t from, std::size_t to) {
  edit([&](ShowEditor& text, std::vector<PieceId>& order) {
    text.move(from, to);
    const PieceId id = order[from];
    std::erase(order, id);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), id);
  });
}

void ShowDocument::set(std::size_t piece, std::string_view key,
                       const std::optional<std::string>& value) {
  edit([&](ShowEditor& text, std::vector<PieceId>& /*order*/) { text.set(piece, key, value); });
}

void ShowDocument::set_transition(std::size_t piece, const Transition& transition) {
  const auto unless = [](bool is_default, std::string value) {
    return is_default ? std::nullopt : std::optional(std::move(value));
  };
  edit([&](ShowEditor& text, std::vector<PieceId>& /*order*/) {
    const auto kind = static_cast<std::size_t>(transition.kind);
    text.set(piece, "fade",
             unless(transition.fade_s == 0, fmt::format("{:.9g}", transition.fade_s)));
    text.set(piece, "transition", unless(kind == 0, toml_quoted(transition_words.at(kind))));
  });
}

void ShowDocument::set_number(std::size_t piece, std::string_view key,
                              std::optional<double> number) {
  set(piece, key, number ? std::optional(fmt::format("{:.9g}", *number)) : std::nullopt);
}

void ShowDocument::set_word(std::size_t piece, std::string_view key,
                            std::optional<std::string_view> word) {
  set(piece, key, word ? std::optional(toml_quoted(*word)) : std::nullopt);
}

void ShowDocument::set_file(std::size_t piece, std::string_view key,
                            const std::optional<std::string>& path) {
  if (!path) return set(piece, key, std::nullopt);
  const fs::path folder = real_folder_of(file_);
  set_word(piece, key, key == "file" ? rig_name_from(folder, *path) : path_from(folder, *path));
}

std::vector<std::size_t> ShowDocument::pieces_of(const fs::path& rig) const {
  const fs::path shipped = shipped_folder();
  std::vector<std::size_t> found;
  for (std::size_t piece = 0; piece < pieces().size(); ++piece) {
    if (rig_file_of(pieces()[piece], shipped) == rig) found.push_back(piece);
  }
  return found;
}

std::map<ShowDocument::PieceId, std::string> ShowDocument::missing_files() const {
  std::map<PieceId, std::string> missing;
  for (std::size_t i = 0; i < pieces().size(); ++i) {
    const ShowFile::Entry& piece = pieces()[i];
    const std::string rig = rig_file_of(piece, shipped_folder()).string();
    for (const auto& file : {std::optional(rig), piece.sound, piece.tape, piece.midi_file}) {
      if (file && !disk().exists(*file)) missing.try_emplace(ids()[i], *file);
    }
  }
  return missing;
}

std::vector<fs::path> ShowDocument::outside_files() const {
  const fs::path folder = real_folder_of(file_);
  std::vector<fs::path> files;
  for (const std::string& written : editor().paths()) {
    const fs::path file = path_from(folder, folder / written);
    if (file.is_absolute() && std::ranges::count(files, file) == 0) files.push_back(file);
  }
  return files;
}

void ShowDocument::replace_files(const std::map<fs::path, fs::path>& copies) {
  const fs::path folder = real_folder_of(file_);
  edit([&](ShowEditor& text, std::vector<PieceId>& /*order*/) {
    text.rewrite_paths([&](const std::string& written) {
      const auto copy = copies.find(path_from(folder, folder / written));
      return copy != copies.end() ? path_from(folder, copy->second) : written;
    });
  });
}

bool ShowDocument::has_own_file() const { return !is_untitled_ && !is_shipped(disk(), file_); }

std::optional<std::string> ShowDocument::known_base() const {
  return is_outdated_ ? std::nullopt : std::optional(saved_);
}

void ShowDocument::check_file_unchanged() const { check_unchanged(file_, known_base()); }

// Those of a show that is being replaced are set aside.
void ShowDocument::copy_sidecars(const fs::path& to) const {
  std::vector<std::string> endings{".learned.toml"};
  for (const ShowFile::Entry& piece : pieces())
    endings.push_back(fmt::format(".{}.scenes.toml", piece.name));
  for (const std::string& ending : endings) {
    const fs::path old = fs::path(file_).replace_extension() += ending;
    const fs::path copy = fs::path(to).replace_extension() += ending;
    if (std::error_code unknown; !disk().is_file(old) || equivalent(old, copy, unknown)) continue;
    if (disk().exists(copy)) fs::rename(copy, first_unused_path(fs::path(copy) += ".old"));
    write_file(copy, read_text_bytes(old), Replace::nothing);
  }
}

void ShowDocument::save_as(const fs::path& path) {
  check_no_autosave();
  if (pieces().empty()) throw Error("the set is empty", "add a piece first");
  std::error_code unknown;
  const bool is_own_file = has_own_file() && equivalent(path, file_, unknown);
  if (!is_own_file) check_is_show(path);
  State saved = moved_to(path, history_.current());
  const std::string text = saved.text->text();
  if (!is_own_file) copy_sidecars(path);
  write_file(path, is_own_file ? encode_like(read_text_bytes(path), text) : text);
  Autosave(file_).remove();
  history_.amend(std::move(saved));
  file_ = path;
  saved_ = base_ = text;
  is_untitled_ = is_outdated_ = false;
  autosaved_ = history_.current().text;
}

void ShowDocument::autosave() {
  const std::shared_ptr<const ShowEditor>& current = history_.current().text;
  if (has_autosave_ || std::exchange(autosaved_, current) == current) return;
  is_changed() ? Autosave(file_).write(text(), known_base()) : Autosave(file_).remove();
}

void ShowDocument::restore_autosave() {
  Autosave::Work work = Autosave(file_).read(saved_);
  history_.push(state_of(std::move(work.text), history_.current()));
  is_outdated_ = work.is_outdated;
  has_autosave_ = false;
}

void ShowDocument::discard_autosave() {
  Autosave(file_).remove();
  if (is_untitled_) remove_untitled_sidecars();
  has_autosave_ = false;
}

}  // namespace animac
