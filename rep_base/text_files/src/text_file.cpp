#include "repnet/text_file.hpp"

#include <unicode/translit.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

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

/// In pieces, because a model in a text format can be larger than ICU takes at once.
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

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
      continue;
    }
    // A file converted twice ends its lines with CR CR LF.
    const std::size_t after = std::min(text.find_first_not_of('\r', i), text.size());
    if (after == text.size() || text[after] != '\n') {
      std::fill_n(&text[kept], after - i, '\n');
      kept += after - i;
    }
    i = after - 1;
  }
  text.resize(kept);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(ByteView bytes) {
  std::string text = convert_to_utf8(as_text(bytes));
  while (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  unify_line_ends(text);
  return text;
}

Result<std::string> read_text_file(const std::filesystem::path& file) {
  REPNET_TRY(const Bytes bytes, read_file(file, 64U << 20));
  return decode_text(bytes);
}

std::string folded(std::string_view name) {
  thread_local const auto to_ascii = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made{
        icu::Transliterator::createInstance("NFC; Latin-ASCII", UTRANS_FORWARD, status)};
    if (U_FAILURE(status)) throw std::runtime_error{u_errorName(status)};
    return made;
  }();
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(to_utf8(name));
  to_ascii->transliterate(text);
  std::string plain;
  return text.foldCase().toUTF8String(plain);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  const auto best = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return edit_distance(to_lower(word), to_lower(candidate));
  });
  return best == candidates.end() ? "" : *best;
}

}  // namespace repnet
