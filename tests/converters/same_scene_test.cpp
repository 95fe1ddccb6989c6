// One random scene, written as glTF, OBJ and OpenFlight, must give the same triangles from each.

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <random>

#include "converters/gltf_writer.hpp"
#include "converters/open_flight.hpp"
#include "converters/workbench.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

/// A box, and copies of earlier subtrees.
struct Subtree {
  glm::vec3 size;
  std::vector<std::pair<std::size_t, glm::mat4>> children;
};

/// Which way a face looks, and where its middle is. The formats may cut a quad along either
/// diagonal, so each triangle stands for its whole rectangle.
struct Facet {
  glm::vec3 normal;
  glm::vec3 middle;
};

std::vector<Subtree> random_subtrees(std::uint32_t seed) {
  std::minstd_rand random{seed};
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
  };
  const auto triple = [&](float low, float high) {
    return glm::vec3{between(low, high), between(low, high), between(low, high)};
  };
  std::vector<Subtree> subtrees;
  for (std::size_t i = 0; i < 4; ++i) {
    Subtree& added = subtrees.emplace_back(triple(0.5F, 2));
    for (std::size_t copy = 0; i > 0 && copy < 2; ++copy) {
      glm::mat4 place =
          glm::rotate(glm::translate(glm::mat4{1}, triple(-3, 3)), between(0, 6), triple(0.1F, 1));
      glm::vec3 scale{between(0.6F, 1.4F)};
      if (copy == 1) scale[static_cast<int>(random() % 3)] *= -1;
      added.children.emplace_back(copy == 0 ? i - 1 : random() % i, glm::scale(place, scale));
    }
  }
  return subtrees;
}

std::vector<Facet> facets_of(const Primitive& faces) {
  std::vector<Facet> facets;
  for (std::size_t i = 0; i < faces.indices.size(); i += 3) {
    const auto corner = [&](std::size_t c) { return faces.positions[faces.indices[i + c % 3]]; };
    std::size_t longest = 0;
    const auto edge = [&](std::size_t c) { return glm::distance(corner(c), corner(c + 1)); };
    for (const std::size_t c : {1, 2}) longest = edge(c) > edge(longest) ? c : longest;
    facets.push_back({glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0))),
                      (corner(longest) + corner(longest + 1)) / 2.0F});
  }
  return facets;
}

class SameScene : public Workbench, public testing::WithParamInterface<int> {
 protected:
  void flatten(std::size_t index, const glm::mat4& place, Primitive& all) const {
    Primitive box = toy_box({}, subtrees[index].size);
    if (glm::determinant(place) < 0) std::ranges::reverse(box.indices);
    for (const std::uint32_t corner : box.indices) {
      all.indices.push_back(static_cast<std::uint32_t>(all.positions.size()));
      all.positions.emplace_back(place * glm::vec4{box.positions[corner], 1});
    }
    for (const auto& [child, local] : subtrees[index].children) flatten(child, place * local, all);
  }

  std::size_t add_node(GltfWriter& file, std::size_t index, const glm::mat4& place) const {
    nlohmann::json node{{"mesh", index},
                        {"matrix", std::vector(glm::value_ptr(place), glm::value_ptr(place) + 16)}};
    for (const auto& [child, local] : subtrees[index].children) {
      node["children"].push_back(add_node(file, child, local));
    }
    return file.add("nodes", node);
  }

  [[nodiscard]] std::filesystem::path as_gltf() const {
    GltfWriter file;
    for (const Subtree& subtree : subtrees) file.mesh(toy_box({}, subtree.size));
    file.show({{"children", {add_node(file, subtrees.size() - 1, glm::mat4{1})}}});
    return write("scene.glb", file.glb());
  }

  [[nodiscard]] std::filesystem::path as_obj(const Primitive& all) const {
    std::string text;
    for (std::size_t i = 0; i < all.positions.size(); ++i) {
      const glm::vec3& point = all.positions[i];
      text += fmt::format("v {} {} {}\n{}", point.x, point.y, point.z,
                          i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    return write("scene.obj", text);
  }

  /// Each subtree is a file, which later ones refer to under a matrix record.
  [[nodiscard]] std::filesystem::path as_openflight() const {
    constexpr std::size_t matrix_bytes = 64;
    std::filesystem::path last;
    for (std::size_t i = 0; i < subtrees.size(); ++i) {
      flt::Database database;
      flt::Records nodes = database.box({}, subtrees[i].size);
      for (const auto& [child, local] : subtrees[i].children) {
        nodes += flt::reference(fmt::format("piece{}.flt", child));
        nodes.resize(nodes.size() - matrix_bytes);
        for (const float number : std::span{glm::value_ptr(local), 16}) {
          const auto bytes = std::bit_cast<std::array<char, 4>>(number);
          nodes.append(bytes.rbegin(), bytes.rend());
        }
      }
      last = write(fmt::format("piece{}.flt", i), database.file(flt::group("all", nodes)));
    }
    return last;
  }

  std::vector<Subtree> subtrees = random_subtrees(GetParam());
};

TEST_P(SameScene, GivesTheSameTrianglesFromEachFormat) {
  options.up = convert::Axis::y;
  options.forward = convert::Axis::z;
  options.metres_per_unit = 1;
  options.no_siblings = true;
  Primitive all;
  flatten(subtrees.size() - 1, glm::mat4{1}, all);

  for (const std::filesystem::path& source : {as_gltf(), as_obj(all), as_openflight()}) {
    std::vector<Facet> missing = facets_of(all);
    const Model model = pack(source).finest();
    ASSERT_EQ(model.mesh->triangle_count(), missing.size()) << source;
    for (const Primitive& primitive : model.mesh->primitives) {
      for (const Facet& got : facets_of(primitive)) {
        const auto same = std::ranges::find_if(missing, [&](const Facet& wanted) {
          return near(got.middle, wanted.middle) && glm::dot(got.normal, wanted.normal) > 0.99F;
        });
        ASSERT_NE(same, missing.end()) << source;
        missing.erase(same);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, SameScene, testing::Range(1, 9));

}  // namespace
}  // namespace repnet::test
