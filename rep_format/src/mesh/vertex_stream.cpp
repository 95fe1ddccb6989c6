#include "mesh/vertex_stream.hpp"

#include <algorithm>
#include <span>

namespace repnet {
namespace {

constexpr std::uint8_t version_0 = 0xA0;
constexpr std::size_t block_vertices = 256;
constexpr std::size_t group_size = 16;
constexpr std::size_t tail_size = 32;

std::uint8_t zigzag(int difference) {
  const auto wrapped = static_cast<std::uint8_t>(difference);
  return static_cast<std::uint8_t>(wrapped < 128 ? 2 * wrapped : 511 - 2 * wrapped);
}

/// Two bits for each group say whether it is all zeros or follows as bytes.
void append_groups(ByteView differences, Bytes& out) {
  constexpr unsigned follows_as_bytes = 3;
  const std::size_t groups = differences.size() / group_size;
  const std::size_t header = out.size();
  out.resize(header + (groups + 3) / 4);
  for (std::size_t i = 0; i < groups; ++i) {
    const ByteView group = differences.subspan(i * group_size, group_size);
    if (std::ranges::max(group) == 0) continue;
    out[header + i / 4] |= static_cast<std::uint8_t>(follows_as_bytes << (i % 4 * 2));
    out.insert(out.end(), group.begin(), group.end());
  }
}

}  // namespace

Bytes encode_vertex_stream(ByteView vertices, std::size_t stride) {
  const std::size_t count = vertices.size() / stride;
  Bytes out{version_0};
  Bytes differences;
  for (std::size_t first = 0; first < count; first += block_vertices) {
    const std::size_t size = std::min(block_vertices, count - first);
    for (std::size_t lane = 0; lane < stride; ++lane) {
      differences.assign((size + group_size - 1) / group_size * group_size, 0);
      for (std::size_t i = std::max<std::size_t>(first, 1); i < first + size; ++i) {
        const std::size_t place = i * stride + lane;
        differences[i - first] = zigzag(vertices[place] - vertices[place - stride]);
      }
      append_groups(differences, out);
    }
  }
  // The stream ends with the vertex that the first differs from, which is itself.
  out.resize(out.size() + tail_size);
  std::ranges::copy(vertices.first(stride), std::span{out}.last(stride).begin());
  return out;
}

}  // namespace repnet
