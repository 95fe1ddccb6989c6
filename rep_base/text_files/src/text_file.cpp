#include "repnet/text_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr char32_t replacement = 0xFFFD;

void append_utf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// Without a mark, UTF-16 shows in the zero that goes with each ASCII character.
std::optional<std::endian> utf16_order(ByteView bytes) {
  if (bytes.size() < 2) return std::nullopt;
  if (bytes[0] == 0xFF && bytes[1] == 0xFE) return std::endian::little;
  if (bytes[0] == 0xFE && bytes[1] == 0xFF) return std::endian::big;
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  if (zeros[1] > units / 2 && zeros[0] <= units / 8) return std::endian::little;
  if (zeros[0] > units / 2 && zeros[1] <= units / 8) return std::endian::big;
  return std::nullopt;
}

std::string from_utf16(ByteView bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit = [&](std::size_t i) {
    return static_cast<char32_t>(bytes[i + high] << 8 | bytes[i + 1 - high]);
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if (code >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i) & 0x3FF));
    } else if (code >> 11 == 0x1B) {
      code = replacement;  // Half of a surrogate pair.
    }
    append_utf8(text, code);
  }
  return text;
}

std::string from_windows_1252(ByteView bytes) {
  // Bytes 0x80 to 0x9F, where it differs from Latin-1.
  constexpr std::u32string_view extras = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  std::string text;
  for (const std::uint8_t byte : bytes) {
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? extras[byte - 0x80] : byte);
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
  std::string text;
  if (const std::optional<std::endian> order = utf16_order(bytes)) {
    text = from_utf16(bytes, *order);
  } else {
    if (as_text(bytes).starts_with(utf8_mark)) bytes = bytes.subspan(utf8_mark.size());
    text = to_utf8(as_text(bytes));
    if (text.size() != bytes.size()) text = from_windows_1252(bytes);
  }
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
