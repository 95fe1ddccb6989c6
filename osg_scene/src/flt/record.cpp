#include "flt/record.hpp"

#include <cmath>

namespace repnet::scene::flt {

std::uint32_t packed(const osg::Vec4f& colour) {
  std::uint32_t word = 0;
  for (int i = 0; i < 4; ++i)
    word |= static_cast<std::uint32_t>(std::lround(std::clamp(colour[i], 0.0F, 1.0F) * 255))
            << 8 * i;
  return word;
}

Record& Record::put_text(std::size_t offset, std::string_view text, std::size_t room) {
  text = text.substr(0, room - 1);
  return put_bytes(offset, as_bytes(text)).put(offset + text.size(), std::uint8_t{0});
}

Record& Record::put_bytes(std::size_t offset, ByteView field) {
  bytes_.resize(std::max(bytes_.size(), offset + field.size()));
  std::ranges::copy(field, bytes_.begin() + static_cast<std::ptrdiff_t>(offset));
  return *this;
}

void Record::write_to(Bytes& file) const {
  constexpr std::size_t head_bytes = 4;
  constexpr std::size_t most_body_bytes = 0xFFFC - head_bytes;
  ByteWriter out{file};
  ByteView body = ByteView{bytes_}.subspan(head_bytes);
  for (Opcode opcode = opcode_; opcode != Opcode::continuation || !body.empty();
       opcode = Opcode::continuation) {
    const ByteView piece = body.first(std::min(body.size(), most_body_bytes));
    const std::size_t padding = (4 - piece.size() % 4) % 4;
    out.write(opcode);
    out.write(static_cast<std::uint16_t>(head_bytes + piece.size() + padding));
    out.append(piece);
    out.pad(padding);
    body = body.subspan(piece.size());
  }
}

}  // namespace repnet::scene::flt
