#include "repnet/detail/platform/unicode.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>
#include <stdexcept>

namespace repnet::platform {
namespace {

/// ICU's confidence, out of 100, in text that is UTF-8 but for a few bytes.
constexpr int confidence_in_damaged_utf8 = 25;

/// The Unicode encoding that ICU finds the bytes to be in, or else Windows-1252. Its other answers
/// go by language: it takes English in UTF-8 with one accent for Latin-1.
const char* encoding_of(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector{ucsdet_open(&status)};
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), INT32_MAX));
  ucsdet_setText(detector.getAlias(), bytes.empty() ? "" : bytes.data(), size, &status);
  std::int32_t count = 0;
  const UCharsetMatch** best_first = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span{best_first, static_cast<std::size_t>(count)}) {
    const char* name = ucsdet_getName(match, &status);
    const bool is_sure = ucsdet_getConfidence(match, &status) > confidence_in_damaged_utf8;
    if (is_sure && std::string_view{name}.starts_with("UTF-")) return name;
  }
  return "windows-1252";
}

}  // namespace

// In pieces, because a model in a text format can be larger than ICU takes at once.
std::string convert_to_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter{ucnv_open(encoding_of(bytes), &status)};
  std::string text;
  text.reserve(bytes.size());
  std::u16string units;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, 1 << 20);
    bytes.remove_prefix(piece.size());
    // The converter may have held back the start of a character from the last piece.
    units.resize(piece.size() + 4);
    const char* from = piece.data();
    char16_t* to = units.data();
    ucnv_toUnicode(converter.getAlias(), &to, to + units.size(), &from, from + piece.size(),
                   nullptr, static_cast<UBool>(bytes.empty()), &status);
    if (U_FAILURE(status)) throw std::runtime_error{u_errorName(status)};
    icu::UnicodeString{units.data(), static_cast<std::int32_t>(to - units.data())}.toUTF8String(
        text);
  }
  return text;
}

}  // namespace repnet::platform
