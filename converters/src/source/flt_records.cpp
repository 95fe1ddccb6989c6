#include "source/flt_records.hpp"

#include <fmt/core.h>

#include "repnet/byte_io.hpp"

namespace repnet::convert {
namespace {

// OpenFlight Scene Description Database Specification, version 16.
enum class Opcode : std::uint16_t {
  header = 1,
  push_level = 10,
  pop_level = 11,
  external_reference = 63,
  texture_palette = 64,
  little_endian_pop_level = 0x0B00,  // Creator 2.5 ended files with this.
};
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

Error truncated(std::string_view evidence) {
  return {.code = Errc::malformed,
          .cause = fmt::format("the file is truncated or damaged: {}", evidence),
          .remedy = "copy or export it again"};
}

}  // namespace

Result<FltOutline> outline_flt(ByteView file) {
  if (ByteReader{file}.read<Opcode>() != Opcode::header) {
    return Error{.code = Errc::malformed,
                 .cause = "it is empty, or does not begin with an OpenFlight header",
                 .remedy = "export it again, or give it the extension of its real format"};
  }
  FltOutline outline;
  if (file.size() > units_offset) outline.metres_per_unit = metres_per_unit(file[units_offset]);
  long depth = 0;
  bool has_hierarchy = false;
  // Tape and serial transfers padded files to a whole block.
  constexpr std::string_view padding{"\0\x1A", 2};
  for (ByteReader reader{file};
       as_text(reader.rest()).find_first_not_of(padding) != std::string_view::npos;) {
    const std::size_t offset = file.size() - reader.rest().size();
    const auto opcode = reader.read<Opcode>();
    const std::size_t length = reader.read<std::uint16_t>();
    const bool swapped = opcode == Opcode::little_endian_pop_level;
    const ByteView body = reader.take(swapped ? 0 : length - record_head_bytes);
    if (!reader.ok()) return truncated(fmt::format("the record at byte {} is not whole", offset));
    if (opcode == Opcode::push_level) {
      ++depth;
      has_hierarchy = true;
    }
    if (opcode == Opcode::pop_level || swapped) --depth;
    if (opcode == Opcode::texture_palette) outline.textures.push_back(path_in(body));
    if (opcode == Opcode::external_reference) outline.references.push_back(path_in(body));
  }
  if (depth > 0) return truncated(fmt::format("it ends inside {} open levels", depth));
  if (!has_hierarchy) return truncated("it ends before its first node, so the model is empty");
  return outline;
}

}  // namespace repnet::convert
