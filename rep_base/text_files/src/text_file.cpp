#include "repnet/text_file.hpp"

#include <algorithm>
#include <numeric>

#include "repnet/detail/platform/unicode.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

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
  std::string text = platform::convert_to_utf8(as_text(bytes));
  while (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  unify_line_ends(text);
  return text;
}

Result<std::string> read_text_file(const std::filesystem::path& file) {
  REPNET_TRY(const Bytes bytes, read_file(file, 64U << 20));
  return decode_text(bytes);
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
