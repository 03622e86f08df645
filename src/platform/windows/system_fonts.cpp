#include "platform/windows/system_fonts.hpp"

#include "platform/windows/system.hpp"
// These need windows.h first.
#include <dwrite_2.h>
#include <wrl/client.h>

namespace animac {
namespace {

using Microsoft::WRL::ComPtr;

std::vector<std::string> texts_of(const ComPtr<IDWriteLocalizedStrings>& strings) {
  std::vector<std::string> texts;
  for (UINT32 i = 0; strings && i < strings->GetCount(); ++i) {
    UINT32 length = 0;
    strings->GetStringLength(i, &length);
    std::wstring text(length, L'\0');
    strings->GetString(i, text.data(), length + 1);
    texts.push_back(to_utf8(text));
  }
  return texts;
}

std::vector<std::string> own_names_of(IDWriteFont& font, const std::vector<std::string>& families) {
  std::vector<std::string> names;
  ComPtr<IDWriteLocalizedStrings> styles;
  font.GetFaceNames(&styles);
  for (const std::string& style : texts_of(styles)) {
    for (const std::string& family : families) names.push_back(family + style);
  }
  for (const auto kind :
       {DWRITE_INFORMATIONAL_STRING_FULL_NAME, DWRITE_INFORMATIONAL_STRING_POSTSCRIPT_NAME}) {
    ComPtr<IDWriteLocalizedStrings> strings;
    BOOL is_there = FALSE;
    font.GetInformationalStrings(kind, &strings, &is_there);
    for (std::string& name : texts_of(strings)) names.push_back(std::move(name));
  }
  return names;
}

// Empty unless it is one file on this machine.
std::string path_of(IDWriteFontFace& face) {
  UINT32 count = 1;
  ComPtr<IDWriteFontFile> file;
  ComPtr<IDWriteFontFileLoader> loader;
  ComPtr<IDWriteLocalFontFileLoader> local;
  const void* key = nullptr;
  UINT32 key_size = 0, length = 0;
  if (FAILED(face.GetFiles(&count, &file)) || FAILED(file->GetReferenceKey(&key, &key_size)) ||
      FAILED(file->GetLoader(&loader)) || FAILED(loader.As(&local)) ||
      FAILED(local->GetFilePathLengthFromKey(key, key_size, &length)))
    return {};
  std::wstring path(length, L'\0');
  return FAILED(local->GetFilePathFromKey(key, key_size, path.data(), length + 1)) ? ""
                                                                                   : to_utf8(path);
}

void add_family(IDWriteFontFamily& family, std::vector<SystemFont>& fonts) {
  ComPtr<IDWriteLocalizedStrings> strings;
  ComPtr<IDWriteFontList> nearest_first;
  if (FAILED(family.GetFamilyNames(&strings)) ||
      FAILED(family.GetMatchingFonts(DWRITE_FONT_WEIGHT_NORMAL, DWRITE_FONT_STRETCH_NORMAL,
                                     DWRITE_FONT_STYLE_NORMAL, &nearest_first)))
    return;
  const std::vector<std::string> names = texts_of(strings);
  const std::size_t first = fonts.size();
  for (UINT32 i = 0; i < nearest_first->GetFontCount(); ++i) {
    ComPtr<IDWriteFont> font;
    ComPtr<IDWriteFontFace> face;
    if (FAILED(nearest_first->GetFont(i, &font)) ||
        font->GetSimulations() != DWRITE_FONT_SIMULATIONS_NONE ||
        FAILED(font->CreateFontFace(&face)))
      continue;
    std::string path = path_of(*face.Get());
    if (path.empty()) continue;
    ComPtr<IDWriteFont2> newer;
    const bool has_colours = SUCCEEDED(font.As(&newer)) && newer->IsColorFont();
    fonts.push_back({.family_names = names,
                     .own_names = own_names_of(*font.Get(), names),
                     .is_regular = fonts.size() == first,
                     .is_for_text = !has_colours && !font->IsSymbolFont(),
                     .path = std::move(path),
                     .index = static_cast<int>(face->GetIndex()),
                     .has = [font](char32_t code) {
                       BOOL is_there = FALSE;
                       return SUCCEEDED(font->HasCharacter(code, &is_there)) && is_there;
                     }});
  }
}

}  // namespace

std::vector<SystemFont> system_fonts() {
  std::vector<SystemFont> fonts;
  ComPtr<IDWriteFactory> factory;
  ComPtr<IDWriteFontCollection> families;
  if (FAILED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, __uuidof(IDWriteFactory),
                                 reinterpret_cast<IUnknown**>(factory.GetAddressOf()))) ||
      FAILED(factory->GetSystemFontCollection(&families, TRUE)))
    return fonts;
  for (UINT32 i = 0; i < families->GetFontFamilyCount(); ++i) {
    ComPtr<IDWriteFontFamily> family;
    if (SUCCEEDED(families->GetFontFamily(i, &family))) add_family(*family.Get(), fonts);
  }
  return fonts;
}

}  // namespace animac
