#include "scene/ply_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/little_endian.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

Error damaged_ply(std::string_view evidence) {
  return {.code = Errc::malformed,
          .cause = fmt::format("it is empty, truncated or damaged: {}", evidence),
          .remedy = "copy or export it again"};
}

template <class T>
double read_ply_binary(ByteReader& reader, bool little) {
  return little ? read_little<T>(reader) : reader.read<T>();
}

struct PlyType {
  std::string_view names;
  double full_scale;
  double (*read)(ByteReader&, bool little);
};

constexpr std::array<PlyType, 8> ply_types{{
    {"char int8", 127, read_ply_binary<std::int8_t>},
    {"uchar uint8", 255, read_ply_binary<std::uint8_t>},
    {"short int16", 32767, read_ply_binary<std::int16_t>},
    {"ushort uint16", 65535, read_ply_binary<std::uint16_t>},
    {"int int32", 255, read_ply_binary<std::int32_t>},
    {"uint uint32", 255, read_ply_binary<std::uint32_t>},
    {"float float32", 1, read_ply_binary<float>},
    {"double float64", 1, read_ply_binary<double>},
}};

Result<const PlyType*> ply_type_named(std::string_view name) {
  for (const PlyType& type : ply_types) {
    if (among(name, type.names)) return &type;
  }
  return damaged_ply(fmt::format("'{}' is not a type of PLY", name.substr(0, 40)));
}

class PlyParser {
 public:
  explicit PlyParser(ByteView file) : reader_{file} {}

  Result<PlyFile> parse() && {
    if (to_lower(take_line()) != "ply") return damaged_ply("it does not begin with 'ply'");
    for (std::string_view line; (line = take_line()) != "end_header";) {
      if (reader_.rest().empty()) return damaged_ply("its header has no end");
      REPNET_CHECK(read_header_line(line));
    }
    auto layout = layouts_.begin();
    for (PlyElement& element : ply_.elements) {
      for (std::size_t row = 0; row < element.rows && !element.columns.empty(); ++row) {
        for (std::size_t i = 0; i < element.columns.size(); ++i) {
          read_cell(layout[static_cast<std::ptrdiff_t>(i)], element.columns[i]);
        }
        if (!is_sound_) {
          return damaged_ply(fmt::format("{} {} of {} is not whole", to_utf8(element.name), row + 1,
                                         element.rows));
        }
      }
      layout += std::ssize(element.columns);
    }
    return std::move(ply_);
  }

 private:
  struct CellLayout {
    const PlyType* value = nullptr;
    const PlyType* count = nullptr;  ///< Null unless it is a list.
  };

  std::string_view take_line() {
    const std::string_view rest = as_text(reader_.rest());
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    const bool is_pair = rest.substr(line.size()).starts_with("\r\n");
    reader_.skip(std::min(rest.size(), line.size() + (is_pair ? 2 : 1)));
    return trim(line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line);
  }

  Result<> read_header_line(std::string_view line) {
    const std::vector<std::string_view> words = split(line, " \t");
    if (words.size() < 3) return {};
    if (words[0] == "format") {
      is_text_ = words[1] == "ascii";
      is_little_ = words[1] == "binary_little_endian";
    } else if (words[0] == "comment" && to_lower(words[1]) == "texturefile") {
      ply_.textures.emplace_back(line.substr(words[2].begin() - line.begin()));
    } else if (words[0] == "element") {
      const std::optional<unsigned> rows = whole_number(words[2]);
      if (!rows) return damaged_ply("an element has no count");
      ply_.elements.push_back({to_lower(words[1]), *rows});
    } else if (words[0] == "property" && !ply_.elements.empty()) {
      const bool is_list = words[1] == "list" && words.size() > 4;
      CellLayout layout;
      REPNET_TRY(layout.value, ply_type_named(words[is_list ? 3 : 1]));
      if (is_list) {
        REPNET_TRY(layout.count, ply_type_named(words[2]));
      }
      layouts_.push_back(layout);
      ply_.elements.back().columns.push_back(
          {to_lower(words[is_list ? 4 : 2]), layout.value->full_scale});
    }
    return {};
  }

  double read_value(const PlyType& type) {
    if (!is_text_) {
      const double value = type.read(reader_, is_little_);
      is_sound_ = is_sound_ && reader_.ok();
      return value;
    }
    constexpr std::string_view space = " \t\r\n";
    const std::string_view rest = as_text(reader_.rest());
    const std::size_t start = std::min(rest.find_first_not_of(space), rest.size());
    const std::string_view word = rest.substr(start, rest.find_first_of(space, start) - start);
    reader_.skip(start + word.size());
    double value = 0;
    if (!word.empty() && std::from_chars(word.begin(), word.end(), value).ptr == word.end()) {
      return value;
    }
    const std::optional<float> unusual = decimal_number(word);
    is_sound_ = is_sound_ && unusual.has_value();
    return unusual.value_or(0);
  }

  void read_cell(const CellLayout& layout, PlyColumn& column) {
    const double count = layout.count != nullptr ? read_value(*layout.count) : 1;
    is_sound_ = is_sound_ && count >= 0 && count <= static_cast<double>(reader_.rest().size());
    for (std::size_t i = 0; is_sound_ && static_cast<double>(i) < count; ++i) {
      column.values.push_back(read_value(*layout.value));
    }
    if (layout.count != nullptr) column.ends.push_back(column.values.size());
  }

  ByteReader reader_;
  PlyFile ply_;
  std::vector<CellLayout> layouts_;  ///< For the columns of all elements, in order.
  bool is_text_ = true;
  bool is_little_ = false;
  bool is_sound_ = true;
};

}  // namespace

std::span<const double> PlyColumn::row(std::size_t index) const {
  if (ends.empty()) return std::span{values}.subspan(index, 1);
  return std::span{values}.first(ends[index]).subspan(index == 0 ? 0 : ends[index - 1]);
}

const PlyColumn* PlyElement::column(std::string_view names) const {
  const auto found =
      std::ranges::find_if(columns, [&](const PlyColumn& one) { return among(one.name, names); });
  return found == columns.end() ? nullptr : &*found;
}

const PlyElement& PlyFile::element(std::string_view name) const {
  static const PlyElement none;
  const auto found = std::ranges::find(elements, name, &PlyElement::name);
  return found == elements.end() || found->columns.empty() ? none : *found;
}

Result<PlyFile> parse_ply(ByteView file) {
  return PlyParser{file}.parse();
}

}  // namespace repnet::convert
