#include "load/import/font/lettering.hpp"

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <memory>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/import/detail_levels.hpp"
#include "load/import/font/font_stack.hpp"
#include "load/import/import_file.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {
namespace {

// A part of a line with one font, script and direction.
struct TextRun {
  int begin, end;
  UBiDiLevel level;  // odd from right to left
  int script;
  FontStack::Choice font;
};

// Every kind of blank becomes a space, and those at the ends go.
std::vector<icu::UnicodeString> lines_to_letter(const icu::UnicodeString& text) {
  std::vector<icu::UnicodeString> lines(1);
  for (int i = 0; i < text.length(); ++i) {
    const char16_t unit = text[i];
    if (unit == '\n' || unit == '\f' || unit == u'\u2028' || unit == u'\u2029') {
      lines.emplace_back();
    } else if (unit != '\r') {
      lines.back() += u_isblank(unit) ? u' ' : unit;
    }
  }
  for (icu::UnicodeString& line : lines) line.trim();
  return lines;
}

class LineLayout {
 public:
  explicit LineLayout(FontStack& fonts) : fonts_(fonts) {
    UErrorCode status = U_ZERO_ERROR;
    clusters_.reset(icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
    if (!clusters_) throw Error("ICU has no data for lettering", "install it whole");
  }

  Glyph lay_out(const icu::UnicodeString& line) {
    const std::vector<TextRun> runs = runs_of(line);
    std::vector<UBiDiLevel> levels(runs.size());
    std::ranges::transform(runs, levels.begin(), &TextRun::level);
    std::vector<std::int32_t> order(runs.size());
    ubidi_reorderVisual(levels.data(), static_cast<int>(levels.size()), order.data());

    const std::u16string_view units(line.getBuffer(), static_cast<std::size_t>(line.length()));
    Glyph whole;
    for (const std::int32_t index : order) {
      const TextRun& run = runs[static_cast<std::size_t>(index)];
      if (OutlineFont* const* font = std::get_if<OutlineFont*>(&run.font)) {
        whole.append((*font)->shape(units, run.begin, run.end, run.level % 2 == 1));
      } else {
        whole.append(std::get<Glyph>(run.font));
      }
    }
    return whole;
  }

  const std::vector<std::string>& missing() const { return missing_; }

 private:
  std::vector<TextRun> runs_of(const icu::UnicodeString& line) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUBiDiPointer bidi(ubidi_open());
    ubidi_setPara(bidi.getAlias(), line.getBuffer(), line.length(), UBIDI_DEFAULT_LTR, nullptr,
                  &status);
    clusters_->setText(line);
    std::vector<TextRun> runs;
    for (int begin = 0, end = 0; (end = clusters_->next()) != icu::BreakIterator::DONE;
         begin = end) {
      const UBiDiLevel level = ubidi_getLevelAt(bidi.getAlias(), begin);
      TextRun run{begin, end, level, u_getIntPropertyValue(line.char32At(begin), UCHAR_SCRIPT),
                  choose(line.tempSubStringBetween(begin, end), level % 2 == 1)};
      if (runs.empty() || !extend(runs.back(), run)) runs.push_back(std::move(run));
    }
    return runs;
  }

  // Spaces, digits and punctuation go with any script.
  static bool extend(TextRun& run, const TextRun& next) {
    const auto* font = std::get_if<OutlineFont*>(&run.font);
    const auto* next_font = std::get_if<OutlineFont*>(&next.font);
    if (font == nullptr || next_font == nullptr || *font != *next_font || run.level != next.level)
      return false;
    if (run.script <= USCRIPT_INHERITED) run.script = next.script;
    if (next.script > USCRIPT_INHERITED && next.script != run.script) return false;
    run.end = next.end;
    return true;
  }

  FontStack::Choice choose(const icu::UnicodeString& cluster, bool right_to_left) {
    constexpr int max_codes = 16;  // more than any real letter or emoji has
    if (cluster.countChar32() > max_codes)
      throw Error("a letter has too many accents to draw", "remove some");
    if (auto choice = fonts_.choose(cluster, right_to_left)) return std::move(*choice);
    std::string name;
    if (std::ranges::count(missing_, cluster.toUTF8String(name)) == 0) missing_.push_back(name);
    return Glyph{
        {{{3, 0, 0}, {15, 0, 0}, {15, capital_height, 0}, {3, capital_height, 0}, {3, 0, 0}}}, 18};
  }

  FontStack& fonts_;
  std::unique_ptr<icu::BreakIterator> clusters_;
  std::vector<std::string> missing_;
};

Diagnostic missing_letters_warning(const std::vector<std::string>& missing,
                                   const SourceLocation& place) {
  constexpr std::size_t most_named = 8;
  std::string named;
  for (std::size_t i = 0; i < std::min(missing.size(), most_named); ++i) named += missing[i];
  return {place,
          fmt::format("no installed font has \"{}\"{}, so a box stands in", named,
                      missing.size() > most_named ? " and more" : ""),
          "install one that does, such as a Noto font, or name its file"};
}

}  // namespace

LineArt text_to_line_art(Resources& resources, const AssetRef& text, const AssetRef& font,
                         std::vector<Diagnostic>& warnings) {
  if (count_characters(text.text) > max_text_characters) {
    throw Error(text.place,
                fmt::format("the text is over the limit of {} characters", max_text_characters),
                "shorten it");
  }
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(text.text);
  FontStack fonts(resources, font, whole, text.place);
  LineLayout layout(fonts);
  std::vector<Glyph> lines;
  for (const icu::UnicodeString& line : lines_to_letter(whole))
    lines.push_back(layout.lay_out(line));
  if (!layout.missing().empty())
    warnings.push_back(missing_letters_warning(layout.missing(), text.place));

  Polylines strokes;
  float baseline = 0;
  for (Glyph& line : lines) {
    line.transform(glm::vec3(1), {-line.width / 2, baseline, 0});
    std::ranges::move(line.strokes, std::back_inserter(strokes));
    baseline -= fonts.line_pitch();
  }
  if (strokes.empty())
    throw Error(text.place, "the text has nothing to draw", "write some letters");
  constexpr float grain = 0.05F;  // a bold face's strokes lie one unit apart, and must stay so
  LineArt art = build_detail_levels(std::move(strokes), grain);
  if (art.levels.empty())
    throw Error(text.place, "the text is too fine for any frame to hold", "shorten it");
  return art;
}

AssetRef read_words(Resources& resources, const std::filesystem::path& path) {
  std::string words = decode_text(read_import_file(resources, path, 1), path.string());
  words.erase(words.find_last_not_of(" \t\n") + 1);
  return {words, {path.string()}};
}

}  // namespace animac
