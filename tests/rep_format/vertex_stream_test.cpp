#include "mesh/vertex_stream.hpp"

#include <gtest/gtest.h>
#include <meshoptimizer.h>

#include <random>

namespace repnet {
namespace {

TEST(VertexStream, MeshoptimizerDecodesItAtEveryEdgeOfAGroupAndABlock) {
  std::mt19937 random{1278};
  for (const std::size_t stride : {4, 8}) {
    for (const std::size_t count : {1, 2, 15, 16, 17, 64, 65, 255, 256, 257, 1000}) {
      Bytes vertices(count * stride, 7);
      for (std::size_t i = 0; i < vertices.size(); ++i) {
        // One lane always changes, one seldom, and the rest never.
        if (i % stride == 0 || (i % stride == 1 && random() % 40 == 0)) {
          vertices[i] = static_cast<std::uint8_t>(random());
        }
      }

      const Bytes coded = encode_vertex_stream(vertices, stride);

      Bytes decoded(vertices.size());
      ASSERT_EQ(
          meshopt_decodeVertexBuffer(decoded.data(), count, stride, coded.data(), coded.size()), 0);
      EXPECT_EQ(decoded, vertices) << count << " of " << stride;
    }
  }
}

}  // namespace
}  // namespace repnet
