#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "converters/model_checks.hpp"
#include "repnet/byte_io.hpp"
#include "scene/fbx_outline.hpp"
#include "scene/obj_text.hpp"
#include "scene/ply_file.hpp"
#include "scene/polygon.hpp"

// Seeded properties of the parsers that stand before Assimp and OpenSceneGraph.

namespace repnet::test {
namespace {

class LegacyParsers : public testing::Test {
 protected:
  int pick(int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); }
  float real(float least, float most) {
    return least + (most - least) * static_cast<float>(pick(0, 1000)) / 1000;
  }

  /// Anticlockwise about z, and concave wherever the radius dips.
  std::vector<glm::vec3> star(int corners, float least_radius, float most_radius) {
    std::vector<glm::vec3> ring;
    for (int i = 0; i < corners; ++i) {
      const double angle = 2 * std::numbers::pi * i / corners;
      ring.push_back(real(least_radius, most_radius) *
                     glm::vec3{std::cos(angle), std::sin(angle), 0});
    }
    return ring;
  }

  std::mt19937 random{14};
};

float ring_area(const std::vector<glm::vec3>& ring) {
  float area = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    area += glm::cross(ring[i], ring[(i + 1) % ring.size()]).z / 2;
  }
  return area;
}

template <class T>
void append_scalar(std::string& out, T value, bool little) {
  Bytes raw;
  ByteWriter{raw}.write(value);
  if (little) std::ranges::reverse(raw);
  out += as_text(raw);
}

TEST_F(LegacyParsers, TrianglesCoverAnyFaceOnceAndWindAsItDoes) {
  for (int round = 0; round < 300; ++round) {
    std::vector<glm::vec3> corners = star(pick(4, 20), 1, 5);
    float wanted = ring_area(corners);
    std::vector<std::size_t> holes;
    if (round % 3 == 0) {
      const std::vector<glm::vec3> hole = star(pick(3, 8), 0.1F, 0.6F);
      wanted -= ring_area(hole);
      holes.push_back(corners.size());
      corners.insert(corners.end(), hole.begin(), hole.end());
    }
    const glm::vec3 x = glm::normalize(glm::vec3{real(-1, 1), real(-1, 1), 0.3});
    const glm::vec3 y = glm::normalize(glm::cross(x, {real(-1, 1), 2, 0}));
    for (glm::vec3& corner : corners) corner = corner.x * x + corner.y * y;

    const std::vector<std::uint32_t> cut = convert::triangulate(corners, holes);
    ASSERT_TRUE(!holes.empty() || cut.size() == 3 * (corners.size() - 2)) << round;
    float area = 0;
    for (std::size_t i = 0; i < cut.size(); i += 3) {
      const auto edge = [&](std::size_t c) { return corners.at(cut[i + c]) - corners.at(cut[i]); };
      const float own = glm::dot(glm::cross(edge(1), edge(2)), glm::cross(x, y)) / 2;
      ASSERT_GT(own, -1e-4) << round;
      area += own;
    }
    ASSERT_NEAR(area, wanted, 1e-3) << round;
  }
}

TEST_F(LegacyParsers, AnObjFileMeansTheSameHoweverItIsSpelt) {
  const auto one_of = [&](std::vector<std::string> forms) {
    return forms[pick(0, static_cast<int>(forms.size()) - 1)];
  };
  for (int round = 0; round < 200; ++round) {
    std::string plain;
    std::string spelt;
    const auto begin = [&](const char* keyword) {
      plain += fmt::format("\n{}", keyword);
      spelt += one_of({"\n", " # v 1 2 3\n", "\n\n\t", "\n# note \\\n  "}) + keyword;
    };
    const auto word = [&](const std::string& usual, const std::string& other) {
      plain += ' ' + usual;
      spelt += one_of({" ", "\t", "   ", " \\\n"}) + other;
    };
    for (int vertex = 0; vertex < 4; ++vertex) {
      begin("v");
      for (int axis = 0; axis < 3; ++axis) {
        const int n = pick(100, 999);
        word(fmt::format("0.{}", n),
             one_of({fmt::format(".{}", n), fmt::format("+0,{}", n), fmt::format("{}e-3", n),
                     fmt::format("{}.D-03", n), fmt::format("00.{}00,", n)}));
      }
    }
    begin("f");
    for (int corner = 1; corner <= 4; ++corner) {
      word(std::to_string(corner), one_of({"", "0", "+"}) + std::to_string(corner));
    }
    const convert::TidyObj tidy = must(convert::tidy_obj(spelt));
    ASSERT_EQ(tidy.text, must(convert::tidy_obj(plain)).text) << spelt;
    ASSERT_EQ(tidy.triangles, 2U);
  }
}

TEST_F(LegacyParsers, APlyFileHoldsTheSameInEachEncodingAndIsRefusedWhenCutShort) {
  for (int round = 0; round < 30; ++round) {
    std::vector<std::vector<double>> rows(pick(1, 6));
    for (std::vector<double>& row : rows) {
      row.resize(pick(0, 5));
      for (double& value : row) value = pick(-30000, 30000);
    }
    for (const std::string_view format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
      std::string file = fmt::format(
          "ply\nformat {} 1.0\nelement e {}\nproperty list uchar short a\nproperty float "
          "b\nend_header\n",
          format, rows.size());
      const auto put = [&](auto value) {
        if (format == "ascii") file += fmt::format(" {}", +value);
        if (format != "ascii") append_scalar(file, value, format == "binary_little_endian");
      };
      for (const std::vector<double>& row : rows) {
        put(static_cast<std::uint8_t>(row.size()));
        for (const double value : row) put(static_cast<std::int16_t>(value));
        put(2.0F);
      }
      const convert::PlyFile ply = must(convert::parse_ply(as_bytes(file)));
      for (std::size_t i = 0; i < rows.size(); ++i) {
        ASSERT_TRUE(std::ranges::equal(ply.element("e").column("a")->row(i), rows[i])) << format;
        ASSERT_EQ(ply.element("e").column("b")->row(i)[0], 2);
      }
      for (std::size_t size = 0; size < file.size(); ++size) {
        ASSERT_FALSE(convert::parse_ply(as_bytes(file).first(size))) << format << size;
      }
    }
  }
}

/// Writes the same records as text and as binary FBX.
struct FbxTwins {
  bool is_wide;
  std::string text = "FBXVersion: 7400\n";
  std::string binary{"Kaydara FBX Binary  \0\x1A\0", 23};

  void size(std::string& out, std::size_t value) const {
    if (is_wide) append_scalar<std::uint64_t>(out, value, true);
    if (!is_wide) append_scalar(out, static_cast<std::uint32_t>(value), true);
  }

  void end_list() { binary.append(is_wide ? 25 : 13, '\0'); }

  void record(std::string_view name, std::vector<std::string> values, const auto& children) {
    text += fmt::format("{}: \"{}\" {{ ; }}\n", name, fmt::join(values, "\", \""));
    std::string packed;
    for (const std::string& value : values) {
      packed += 'S';
      append_scalar(packed, static_cast<std::uint32_t>(value.size()), true);
      packed += value;
    }
    const std::size_t start = binary.size();
    for (const std::size_t field : {std::size_t{0}, values.size(), packed.size()})
      size(binary, field);
    binary += static_cast<char>(name.size()) + std::string{name} + packed;
    children();
    end_list();
    text += "}\n";
    std::string end;
    size(end, binary.size());
    binary.replace(start, end.size(), end);
  }
};

TEST_F(LegacyParsers, AnFbxFileHidesTheSameNodesAsTextAndAsBinary) {
  for (int round = 0; round < 40; ++round) {
    FbxTwins fbx{round % 2 == 0};
    append_scalar(fbx.binary, fbx.is_wide ? 7500 : 7400, true);
    std::vector<int> visible(pick(1, 8));
    fbx.record("Objects", {""}, [&] {
      for (std::size_t i = 0; i < visible.size(); ++i) {
        visible[i] = pick(0, 1);
        fbx.record("Model", {std::to_string(i + 1), fmt::format("Model::{}", i), "Mesh"}, [&] {
          fbx.record("P", {"Visibility", "Visibility", "", "A", std::to_string(visible[i])}, [] {});
        });
      }
    });
    fbx.record("Connections", {""}, [&] {
      for (int i = 0; i < std::ssize(visible); ++i) {
        fbx.record("C", {"OO", std::to_string(i + 1), std::to_string(pick(0, i))}, [] {});
      }
    });
    fbx.end_list();
    for (const std::string& file : {fbx.text, fbx.binary}) {
      const convert::FbxRecords records = convert::read_fbx_records(as_bytes(file));
      ASSERT_TRUE(records.is_whole);
      const std::vector<convert::NodeDetails> nodes = convert::outline_fbx(records);
      ASSERT_EQ(nodes.size(), visible.size());
      for (const convert::NodeDetails& node : nodes) {
        ASSERT_EQ(node.shown, visible.at(std::stoi(node.name)) == 1);
      }
      ASSERT_FALSE(convert::read_fbx_records(as_bytes(file).first(file.size() - 3)).is_whole);
    }
  }
}

}  // namespace
}  // namespace repnet::test
