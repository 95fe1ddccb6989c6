#include "source/flt_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace repnet::convert {
namespace {

constexpr std::size_t record_head_bytes = 4;
constexpr std::size_t units_offset = 62;
constexpr std::size_t path_bytes = 200;

double metres_per_unit(std::uint8_t code) {
  switch (code) {
    case 1:
      return 1000;
    case 4:
      return 0.3048;
    case 5:
      return 0.0254;
    case 8:
      return 1852;
    default:
      return 1;
  }
}

std::string path_in(ByteView body) {
  const std::string_view field = as_text(body).substr(0, path_bytes);
  return std::string{field.substr(0, field.find('\0'))};
}

/// Tape and serial transfers padded files to a whole block.
bool is_flt_padding(ByteView rest) {
  return as_text(rest).find_first_not_of(std::string_view{"\0\x1A", 2}) == std::string_view::npos;
}

std::string_view unread_record(const FltRecord& record, std::size_t palette_size) {
  switch (static_cast<int>(record.opcode)) {
    case 5: {
      // Some writers leave the field at 0 where they mean none.
      const auto detail = record.field<std::int16_t>(26);
      const auto base = record.field<std::int16_t>(28);
      return detail > 0 && base >= 0 && detail != base && palette_size > 1 ? "detail textures" : "";
    }
    case 89:
      return "morphing vertices";
    case 91:
      return "sound nodes";
    case 95:
      return "text nodes";
    case 98:
      return "clip regions";
    case 115:
      return "adaptive terrain nodes";
    case 126:
      return "curve nodes";
    default:
      return "";
  }
}

Error truncated(std::string_view evidence) {
  return {.code = Errc::malformed,
          .cause = fmt::format("the file is truncated or damaged: {}", evidence),
          .remedy = "copy or export it again"};
}

}  // namespace

bool FltRecord::is_node() const {
  constexpr std::array nodes{1,  2,  3,  4,  5,  14,  55,  61,  62,  63,  73,  84,  87,
                             91, 92, 95, 96, 98, 100, 101, 111, 115, 126, 127, 130, 131};
  return std::ranges::binary_search(nodes, static_cast<int>(opcode));
}

std::vector<FltRecord> split_flt(ByteView file) {
  constexpr FltOpcode little_endian_pop_level{0x0B00};  // Creator 2.5 ended files with this.
  std::vector<FltRecord> records;
  while (!is_flt_padding(file)) {
    ByteReader head{file};
    const auto opcode = head.read<FltOpcode>();
    const bool swapped = opcode == little_endian_pop_level;
    const std::size_t length = swapped ? record_head_bytes : head.read<std::uint16_t>();
    if (length < record_head_bytes || length > file.size()) break;
    records.push_back({swapped ? FltOpcode::pop_level : opcode, file.first(length)});
    file = file.subspan(length);
  }
  return records;
}

Result<FltOutline> outline_flt(ByteView file) {
  if (ByteReader{file}.read<FltOpcode>() != FltOpcode::header) {
    return Error{.code = Errc::malformed,
                 .cause = "it is empty, or does not begin with an OpenFlight header",
                 .remedy = "export it again, or give it the extension of its real format"};
  }
  FltOutline outline;
  if (file.size() > units_offset) outline.metres_per_unit = metres_per_unit(file[units_offset]);
  long depth = 0;
  bool has_hierarchy = false;
  std::size_t offset = 0;
  for (const FltRecord& record : split_flt(file)) {
    using enum FltOpcode;
    offset += record.bytes.size();
    const ByteView body = record.bytes.subspan(record_head_bytes);
    if (record.opcode == push_level) {
      ++depth;
      has_hierarchy = true;
    }
    if (record.opcode == pop_level) --depth;
    if (record.opcode == texture_palette) outline.textures.push_back(path_in(body));
    if (record.opcode == external_reference) outline.references.push_back(path_in(body));
    const std::string_view unread = unread_record(record, outline.textures.size());
    if (!unread.empty()) outline.unread.emplace(unread);
  }
  if (!is_flt_padding(file.subspan(offset))) {
    return truncated(fmt::format("the record at byte {} is not whole", offset));
  }
  if (depth > 0) return truncated(fmt::format("it ends inside {} open levels", depth));
  if (!has_hierarchy) return truncated("it ends before its first node, so the model is empty");
  return outline;
}

}  // namespace repnet::convert
