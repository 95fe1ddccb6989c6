#include "repnet/mesh_codec.hpp"

#include <rapidcheck.h>

#include <cmath>
#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>
#include <numeric>
#include <random>
#include <set>

#include "mesh/gltf.hpp"
#include "repnet/compression.hpp"
#include "repnet/normals.hpp"
#include "repnet/plain_glb.hpp"
#include "support/gltf_validator.hpp"
#include "support/paths.hpp"

namespace repnet {
namespace {

using gltf::Json;
using test::fails;
using test::must;

/// A tube about the Y axis, open at both ends, with a UV seam and true normals.
Primitive tube(std::uint32_t sides, std::uint32_t rings = 1) {
  Primitive out;
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t side = 0; side <= sides; ++side) {
      const float angle = glm::two_pi<float>() * float(side % sides) / float(sides);
      const auto here = static_cast<std::uint32_t>(out.positions.size());
      out.normals.emplace_back(std::sin(angle), 0, std::cos(angle));
      out.positions.push_back(out.normals.back() + glm::vec3{0, float(ring) / float(rings), 0});
      out.uvs.emplace_back(float(side) / float(sides), float(ring) / float(rings));
      if (ring == rings || side == sides) continue;
      const std::uint32_t above = here + sides + 1;
      out.indices.insert(out.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
    }
  }
  return out;
}

Mesh mesh_of(std::vector<Primitive> primitives) {
  return {.materials = {Material{}}, .primitives = std::move(primitives)};
}

/// Every attribute layout that matters, and every field of a material.
Mesh varied_mesh() {
  Mesh mesh = mesh_of({tube(6), tube(5), tube(4), tube(3)});
  mesh.crease_angle_deg = 32.5F;
  mesh.materials.push_back({.name = "vitre \"teintée\" [[\\",
                            .colour = {0.1F, 0.2F, 0.3F, 0.4F},
                            .emissive = {0.5F, 0, 1},
                            .metallic = 1,
                            .roughness = 0.123456F,
                            .texture = 1,
                            .wrap_u = Material::Wrap::clamp,
                            .wrap_v = Material::Wrap::mirror,
                            .alpha = Material::Alpha::blend,
                            .two_sided = true});
  mesh.materials.push_back({.texture = 0, .alpha = Material::Alpha::mask});
  mesh.primitives[1].material = 1;
  mesh.primitives[1].part = PartIndex{1};
  mesh.primitives[1].zone = ZoneIndex{7};
  mesh.primitives[2].material = 2;
  mesh.primitives[2].uvs.clear();
  mesh.primitives[2].normals.clear();
  mesh.primitives[3].part = PartIndex{0};
  mesh.primitives[3].colours.assign(mesh.primitives[3].positions.size(), {0.2F, 0.4F, 0.6F, 1});
  return mesh;
}

Bytes glb_in(const Bytes& blob) {
  return must(decompress(blob, 1U << 30U));
}

Json json_of(const Bytes& glb) {
  return Json::parse(gltf::split_glb(glb).value().json);
}

Bytes with_json(const Bytes& glb, const Json& json) {
  return compress(gltf::join_glb(json, gltf::split_glb(glb).value().binary), 1);
}

/// What a renderer relies on without checking.
bool is_safe_to_draw(const Mesh& mesh) {
  return std::ranges::all_of(mesh.primitives, [&](const Primitive& one) {
    const std::size_t count = one.positions.size();
    const auto finite = [](const auto& v) { return std::isfinite(glm::dot(v, v * 0.0F)); };
    const auto unit = [](glm::vec3 v) { return std::abs(glm::length(v) - 1) < 1e-4F; };
    return one.material < mesh.materials.size() && one.indices.size() % 3 == 0 &&
           std::ranges::max(one.indices) < count && one.normals.size() == count &&
           (one.uvs.empty() || one.uvs.size() == count) &&
           (one.colours.empty() || one.colours.size() == count) &&
           std::ranges::all_of(one.positions, finite) && std::ranges::all_of(one.uvs, finite) &&
           std::ranges::all_of(one.normals, unit);
  });
}

template <class Vector>
bool near(const std::vector<Vector>& a, std::size_t i, const std::vector<Vector>& b, std::size_t j,
          float tolerance) {
  return a.empty() || glm::all(glm::lessThanEqual(glm::abs(a[i] - b[j]), Vector{tolerance}));
}

/// Whether each triangle of `sent` is in `received`, facing the same way, within the rounding.
bool has_every_triangle(const Primitive& sent, const Primitive& received, float step_m) {
  const auto same_corner = [&](std::size_t a, std::size_t b) {
    const std::uint32_t i = sent.indices[a];
    const std::uint32_t j = received.indices[b];
    return near(sent.positions, i, received.positions, j, step_m * 0.52F) &&
           near(sent.uvs, i, received.uvs, j, 0.5F / 4096) &&
           near(sent.normals, i, received.normals, j, 0.02F) &&
           near(sent.colours, i, received.colours, j, 0.501F / 255);
  };
  for (std::size_t a = 0; a < sent.indices.size(); a += 3) {
    bool found = false;
    for (std::size_t b = 0; b < received.indices.size() && !found; ++b) {
      const std::size_t first = b - b % 3;
      found = same_corner(a, b) && same_corner(a + 1, first + (b + 1) % 3) &&
              same_corner(a + 2, first + (b + 2) % 3);
    }
    if (!found) return false;
  }
  return sent.indices.size() == received.indices.size();
}

Primitive random_primitive(std::mt19937& random, float reach_m) {
  const auto any = [&] { return std::uniform_real_distribution<float>{-1, 1}(random); };
  const auto layout = random();
  Primitive out;
  const std::size_t count = 1 + random() % 30;
  for (std::size_t i = 0; i < count; ++i) {
    out.positions.push_back(glm::vec3{any(), any(), any()} * reach_m);
    if ((layout & 1U) != 0) out.normals.push_back(glm::normalize(glm::vec3{any(), any(), any()}));
    if ((layout & 2U) != 0) out.uvs.push_back(glm::vec2{any(), any()} * 1000.0F);
    if ((layout & 4U) != 0) out.colours.push_back(glm::abs(glm::vec4{any(), any(), any(), any()}));
  }
  out.indices.resize(3 * (1 + random() % 20));
  for (std::uint32_t& index : out.indices) index = static_cast<std::uint32_t>(random() % count);
  return out;
}

TEST(MeshCodec, AnyTrianglesComeBackWithinTheRounding) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed, bool large) {
    std::mt19937 random{seed};
    const float reach_m = large ? 300 : 4;
    Mesh sent = mesh_of({});
    for (auto n = 1 + random() % 5; n > 0; --n) {
      sent.primitives.push_back(random_primitive(random, reach_m));
    }
    const Bytes blob = encode_mesh(sent);
    const Mesh received = must(decode_mesh(blob));

    RC_ASSERT(blob == encode_mesh(sent));
    RC_ASSERT(is_safe_to_draw(received));
    RC_ASSERT(received.primitives.size() == sent.primitives.size());
    for (std::size_t i = 0; i < sent.primitives.size(); ++i) {
      RC_ASSERT(has_every_triangle(sent.primitives[i], received.primitives[i],
                                   std::max(0.001F, 2 * reach_m / 65533)));
    }
  }));
}

TEST(MeshCodec, KeepsMaterialsPartsZonesAndTheCreaseAngle) {
  const Mesh sent = varied_mesh();
  const Mesh received = must(decode_mesh(encode_mesh(sent)));

  EXPECT_EQ(received.materials, sent.materials);
  EXPECT_EQ(received.crease_angle_deg, sent.crease_angle_deg);
  for (std::size_t i = 0; i < sent.primitives.size(); ++i) {
    EXPECT_EQ(received.primitives.at(i).material, sent.primitives[i].material);
    EXPECT_EQ(received.primitives.at(i).part, sent.primitives[i].part);
    EXPECT_EQ(received.primitives.at(i).zone, sent.primitives[i].zone);
  }
}

TEST(MeshCodec, PrimitivesThatShareAnEdgeStillShareItOnACoarseGrid) {
  Mesh sent = mesh_of({tube(7), tube(7)});
  sent.primitives[1].uvs.clear();
  for (glm::vec3& position : sent.primitives[1].positions) {
    if (position.y == 0) position = position * 9.3F + glm::vec3{0, 17.7F, 0};
  }
  const Mesh received = must(decode_mesh(encode_mesh(sent, {.position_step_m = 0.037F})));

  const auto rim = [&](std::size_t primitive) {
    std::set<std::array<float, 3>> points;
    for (const glm::vec3& p : received.primitives[primitive].positions) {
      if (std::abs(p.y - 1) < 0.1F) points.insert({p.x, p.y, p.z});
    }
    return points;
  };
  EXPECT_EQ(rim(0).size(), 7U);
  EXPECT_EQ(rim(0), rim(1));
}

TEST(MeshCodec, WideAttributesAndFarUvsKeepTheirPrecision) {
  Mesh sent = mesh_of({{.positions = {{0, 0, 0}},
                        .normals = {glm::normalize(glm::vec3{1, -2, -3})},
                        .uvs = {{-1e7F, 0.3F}},
                        .colours = {{0.001F, 0.5F, 1, 1}},
                        .indices = {0, 0, 0}}});
  const Mesh received =
      must(decode_mesh(encode_mesh(sent, {.normal_bits = 14, .colour_bits = 16})));

  const Primitive& one = received.primitives.at(0);
  EXPECT_TRUE(near(one.normals, 0, sent.primitives[0].normals, 0, 3e-4F));
  EXPECT_NEAR(one.colours[0].r, 0.001F, 1e-5F);
  EXPECT_NEAR(one.uvs[0].x, -1e7F, 4);
  EXPECT_NEAR(one.uvs[0].y, 0.3F, 0.5F / 4096);
}

TEST(MeshCodec, HoldsNoTrianglesOrMoreVerticesThanSixteenBitsCount) {
  EXPECT_EQ(must(decode_mesh(encode_mesh({}))), Mesh{});
  EXPECT_EQ(must(decode_mesh(encode_mesh(mesh_of({Primitive{}})))), mesh_of({}));

  const Mesh received = must(decode_mesh(encode_mesh(mesh_of({tube(260, 260), tube(3)}))));
  EXPECT_EQ(received.primitives.at(0).positions.size(), 261U * 261U);
  EXPECT_TRUE(has_every_triangle(tube(3), received.primitives.at(1), 0.001F));
}

TEST(MeshCodec, FourHundredRoughColouredTrianglesFitInTwoAndAHalfKilobytes) {
  Primitive rough = tube(20, 10);
  rough.normals.clear();
  rough.uvs.clear();
  std::mt19937 random{1};
  const auto any = [&] { return static_cast<float>(random() % 1000) / 1000; };
  for (glm::vec3& position : rough.positions) {
    position = position * glm::vec3{2, 8, 2} + glm::vec3{any(), any(), any()} * 0.5F;
    rough.colours.emplace_back(glm::vec3{0.1F} + glm::vec3{any(), any(), any()} * 0.1F, 1);
  }
  const Bytes blob = encode_mesh(mesh_of({rough}), {.position_step_m = 0.02F, .colour_bits = 5});
  EXPECT_LE(blob.size(), 2500U);
}

TEST(MeshCodec, RefusesEveryTruncation) {
  const Bytes blob = encode_mesh(varied_mesh());
  for (std::size_t size = 0; size < blob.size(); ++size) {
    ASSERT_TRUE(fails(decode_mesh(ByteView{blob}.first(size)), Errc::malformed)) << size;
  }
  const Bytes glb = glb_in(blob);
  for (std::size_t size = 0; size < glb.size(); ++size) {
    ASSERT_TRUE(fails(decode_mesh(compress(ByteView{glb}.first(size), 1)), Errc::malformed))
        << size;
  }
}

TEST(MeshCodec, MutatedBytesAreRefusedOrSafeToDraw) {
  const Bytes glb = glb_in(encode_mesh(varied_mesh()));
  const std::size_t binary_size = gltf::split_glb(glb)->binary.size();
  std::mt19937 random{1278};
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Bytes mutant = glb;
    const std::size_t reach = round % 2 == 0 ? binary_size : glb.size();
    for (auto n = 1 + random() % 3; n > 0; --n) {
      mutant[glb.size() - 1 - random() % reach] = static_cast<std::uint8_t>(random());
    }
    const auto mesh = decode_mesh(compress(mutant, 1));
    refused += mesh ? 0 : 1;
    ASSERT_TRUE(!mesh || is_safe_to_draw(*mesh)) << round;
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1950);
}

TEST(MeshCodec, AnyValueInAnyFieldIsRefusedOrSafeToDraw) {
  const Bytes glb = glb_in(encode_mesh(varied_mesh()));
  const Json original = json_of(glb);
  const Json fields = original.flatten();
  const Json values = Json::parse(R"([null, 0, 2, 3, -1, 5125, 4294967295, 1e300, "", [[]], {}])");
  std::set<std::string> paths;
  for (const auto& field : fields.items()) {
    for (Json::json_pointer path{field.key()}; !path.empty(); path.pop_back()) {
      paths.insert(path.to_string());
    }
  }
  Json json = original;
  for (const std::string& text : paths) {
    const Json::json_pointer path{text};
    for (const Json& value : values) {
      json[path] = value;
      const auto mesh = decode_mesh(with_json(glb, json));
      ASSERT_TRUE(!mesh || is_safe_to_draw(*mesh)) << text << " = " << value;
    }
    json[path] = original[path];
  }
}

TEST(MeshCodec, StaysWithinItsLimits) {
  const Bytes glb = glb_in(encode_mesh(mesh_of({tube(100, 100)})));
  EXPECT_TRUE(decode_mesh(compress(glb, 1), {.decoded_bytes = 2'000'000}));

  Json repeated = json_of(glb);
  Json& primitives = repeated["meshes"][0]["primitives"];
  primitives = Json(50, primitives[0]);
  EXPECT_TRUE(fails(decode_mesh(with_json(glb, repeated), {.decoded_bytes = 2'000'000}),
                    Errc::limit_exceeded, "decoded_bytes"));

  Json nested = json_of(glb);
  nested["extras"]["deep"] = Json::parse(std::string(300, '[') + std::string(300, ']'));
  EXPECT_TRUE(fails(decode_mesh(with_json(glb, nested)), Errc::limit_exceeded, "nesting"));
  EXPECT_TRUE(decode_mesh(with_json(glb, nested), {.nesting = 302}));
}

TEST(MeshCodec, NamesARequiredExtensionThatItLacks) {
  const Bytes glb = glb_in(encode_mesh(varied_mesh()));
  Json json = json_of(glb);
  json["extensionsRequired"].push_back("KHR_draco_mesh_compression");
  EXPECT_TRUE(fails(decode_mesh(with_json(glb, json)), Errc::unsupported, "KHR_draco"));
}

TEST(Normals, AreSmoothAcrossSeamsAndPrimitivesButNotAcrossParts) {
  Primitive front = tube(12);
  Primitive back = front;
  front.indices.resize(36);
  back.indices.erase(back.indices.begin(), back.indices.begin() + 36);
  Mesh mesh = mesh_of({front, back});
  EXPECT_LT(std::ranges::max(rebuilt_normal_errors_deg(mesh, 45)), 0.1F);
  EXPECT_NEAR(rebuilt_normal_errors_deg(mesh, 20)[0], 15, 0.1F);  // Facets, half a side off.

  mesh.primitives[1].part = PartIndex{0};
  EXPECT_NEAR(rebuilt_normal_errors_deg(mesh, 45)[0], 15 / std::sqrt(6.0F), 0.1F);
}

TEST(Normals, SplitVerticesOnlyAtHardEdgesAndLeaveStoredOnesAlone) {
  Mesh mesh = mesh_of({tube(4), tube(8), tube(4)});
  mesh.primitives[0].normals.clear();
  mesh.primitives[1].normals.clear();
  mesh.primitives[1].part = PartIndex{0};
  mesh.primitives[2].part = PartIndex{1};
  rebuild_normals(mesh);

  EXPECT_TRUE(is_safe_to_draw(mesh));
  EXPECT_EQ(mesh.primitives[0].positions.size(), 16U);
  EXPECT_NEAR(glm::dot(mesh.primitives[0].normals[0], {1, 0, 1}), std::sqrt(2.0F), 1e-5F);
  EXPECT_EQ(mesh.primitives[1].positions.size(), tube(8).positions.size());
  EXPECT_EQ(mesh.primitives[2].normals, tube(4).normals);
}

TEST(Normals, CopeWithAVertexThatEveryFaceShares) {
  Primitive cone = tube(100'000);
  cone.normals.clear();
  std::fill(cone.positions.begin() + 100'001, cone.positions.end(), glm::vec3{0, 1, 0});
  for (std::uint32_t& index : cone.indices) index = std::min(index, 100'001U);
  Mesh mesh = mesh_of({cone});
  rebuild_normals(mesh);
  EXPECT_NEAR(mesh.primitives[0].normals[0].y, std::sqrt(0.5F), 0.01F);
}

Bytes varied_plain_glb() {
  const auto image = std::make_shared<const Image>(Image{2, 2, Bytes(16, 200)});
  const std::vector<Part> parts{{.name = "turret", .pivot = {0, 1, 0.5F}},
                                {.name = "gun", .parent = PartIndex{0}, .pivot = {0, 1.5F, 2}}};
  const Model model{std::make_shared<const Mesh>(varied_mesh()), {image, image}};
  return must(to_plain_glb(model, parts, "tank"));
}

TEST(PlainGlb, PutsEachPartAtItsPivotUnderItsParent) {
  const Json json = json_of(varied_plain_glb());
  const Json& gun = json["nodes"][2];
  const Json& primitive = json["meshes"][gun["mesh"].get<int>()]["primitives"][0];

  EXPECT_EQ(json["nodes"][1]["children"], Json::array({2}));
  EXPECT_EQ(gun["name"], "gun");
  EXPECT_EQ(gun["translation"], Json::array({0, 0.5, 1.5}));
  EXPECT_EQ(json["accessors"][primitive["attributes"]["POSITION"].get<int>()]["min"][1], -1.5);
  EXPECT_EQ(json["images"].size(), 1U);
  EXPECT_FALSE(json.contains("extensionsRequired"));
}

TEST(PlainGlb, RefusesAMeshWithoutItsPartsOrTextures) {
  const Model model{.mesh = std::make_shared<const Mesh>(varied_mesh())};
  EXPECT_TRUE(fails(to_plain_glb(model, {}, "tank"), Errc::invalid_argument, "texture 1"));
}

TEST(GltfValidator, FindsNoFaultInPlainGlbsOrInsideBlobs) {
  REPNET_REQUIRE_GLTF_VALIDATOR();
  const test::TempFolder folder;
  const auto validate = [&](const Bytes& glb) {
    return test::validate_gltf(folder.write("model.glb", as_text(glb)));
  };
  const Bytes inner = glb_in(encode_mesh(varied_mesh()));
  for (const Bytes& glb :
       {varied_plain_glb(), inner, glb_in(encode_mesh({})),
        glb_in(encode_mesh(varied_mesh(), {.normal_bits = 12, .colour_bits = 16}))}) {
    const test::GltfVerdict verdict = validate(glb);
    EXPECT_EQ(verdict.errors + verdict.warnings, 0) << verdict.messages;
  }

  Json broken = json_of(inner);
  broken["accessors"][0]["count"] = 9999;
  EXPECT_TRUE(test::contains(validate(glb_in(with_json(inner, broken))).messages, "TOO_LONG"));
}

TEST(Model, MustFitItsDescription) {
  const Mesh mesh = varied_mesh();
  Level level{.textures = {BlobIndex{0}}};
  Description description;
  EXPECT_TRUE(fails(check_fit(mesh, level, description), Errc::malformed, "texture slot 1"));
  level.textures.resize(2);
  EXPECT_TRUE(fails(check_fit(mesh, level, description), Errc::malformed, "part 1"));
  description.parts.resize(2);
  EXPECT_TRUE(fails(check_fit(mesh, level, description), Errc::malformed, "zone 7"));
  description.zones.resize(8);
  EXPECT_TRUE(check_fit(mesh, level, description));
}

}  // namespace
}  // namespace repnet
