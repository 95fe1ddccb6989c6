#include "scene/assimp_surfaces.hpp"

#include <assimp/GltfMaterial.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "repnet/text.hpp"
#include "scene/ac3d.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

template <class T>
T property(const aiMaterial& material, const char* key, unsigned type, unsigned index,
           const T& fallback) {
  T value = fallback;
  return material.Get(key, type, index, value) == aiReturn_SUCCESS ? value : fallback;
}

glm::vec4 to_glm(const aiColor4D& colour) {
  return {colour.r, colour.g, colour.b, colour.a};
}

Material::Wrap to_wrap(int mode) {
  if (mode == aiTextureMapMode_Wrap) return Material::Wrap::repeat;
  return mode == aiTextureMapMode_Mirror ? Material::Wrap::mirror : Material::Wrap::clamp;
}

void copy_embedded(const aiTexture& source, Texture& texture) {
  const auto* const data = reinterpret_cast<const std::uint8_t*>(source.pcData);
  if (source.mHeight == 0) {
    texture.file.assign(data, data + source.mWidth);
    return;
  }
  texture.pixels = {.width = source.mWidth, .height = source.mHeight};
  for (const aiTexel& texel : std::span{source.pcData, 1UL * source.mWidth * source.mHeight}) {
    texture.pixels.rgba.insert(texture.pixels.rgba.end(), {texel.r, texel.g, texel.b, texel.a});
  }
}

/// Gives every triangle its own corners, and its own normal.
Primitive faceted(const Primitive& smooth) {
  Primitive flat;
  for (const std::uint32_t corner : smooth.indices) {
    flat.indices.push_back(static_cast<std::uint32_t>(flat.positions.size()));
    flat.positions.push_back(smooth.positions[corner]);
    if (!smooth.uvs.empty()) flat.uvs.push_back(smooth.uvs[corner]);
    if (flat.positions.size() % 3 != 0) continue;
    const std::span<const glm::vec3> p = std::span{flat.positions}.last(3);
    const glm::vec3 normal = glm::cross(p[1] - p[0], p[2] - p[0]);
    flat.normals.insert(flat.normals.end(), 3,
                        normal == glm::vec3{0} ? glm::vec3{0, 1, 0} : normal);
  }
  return flat;
}

class MeshReader {
 public:
  MeshReader(const aiScene& source, const aiMesh& mesh, Scene& scene, SceneBuilder& builder)
      : source_{&source},
        mesh_{&mesh},
        paint_{source.mMaterials[mesh.mMaterialIndex]},
        scene_{&scene},
        builder_{&builder},
        format_{extension_of(scene.file)},
        is_gltf_{among(format_, "gltf glb")} {}

  Result<> read() {
    surface_.material.name = to_utf8(property(*paint_, AI_MATKEY_NAME, aiString{}).C_Str());
    surface_.material.two_sided = property(*paint_, AI_MATKEY_TWOSIDED, 0) != 0;
    read_maps();
    if (is_gltf_) {
      read_gltf_colours();
    } else {
      read_legacy_colours();
    }
    read_geometry();
    if (among(format_, "ac ac3d")) {
      const Ac3dMaterial marked = unmark_ac3d_material(surface_.material.name);
      surface_.material.name = marked.name;
      surface_.material.two_sided = marked.two_sided;
      if (!marked.smooth) surface_.geometry = faceted(surface_.geometry);
    }
    return builder_->add(std::move(surface_));
  }

 private:
  std::optional<std::uint32_t> map(aiTextureType type) {
    aiString name;
    if (paint_->GetTexture(type, 0, &name) != aiReturn_SUCCESS || name.length == 0) return {};
    const std::uint32_t index = builder_->texture_named(name.C_Str(), scene_->file);
    Texture& texture = scene_->textures[index];
    const aiTexture* embedded = source_->GetEmbeddedTexture(name.C_Str());
    if (embedded != nullptr && texture.file.empty()) copy_embedded(*embedded, texture);
    return index;
  }

  void read_maps() {
    Material& material = surface_.material;
    if (paint_->GetTextureCount(colour_map_) == 0) colour_map_ = aiTextureType_BASE_COLOR;
    material.texture = map(colour_map_);
    material.wrap_u = to_wrap(property(*paint_, AI_MATKEY_MAPPINGMODE_U(colour_map_, 0), 0));
    material.wrap_v = to_wrap(property(*paint_, AI_MATKEY_MAPPINGMODE_V(colour_map_, 0), 0));
    if (const auto opacity = map(aiTextureType_OPACITY); opacity != material.texture) {
      surface_.opacity_map = opacity;
    }
    for (const aiTextureType type :
         {aiTextureType_SPECULAR, aiTextureType_EMISSIVE, aiTextureType_HEIGHT,
          aiTextureType_NORMALS, aiTextureType_SHININESS, aiTextureType_LIGHTMAP,
          aiTextureType_REFLECTION, aiTextureType_METALNESS, aiTextureType_UNKNOWN}) {
      if (const auto index = map(type)) surface_.other_maps.push_back(*index);
    }
  }

  /// Without its map, which is not carried, the factor would make the whole surface glow.
  glm::vec4 emissive() const {
    if (paint_->GetTextureCount(aiTextureType_EMISSIVE) > 0) return glm::vec4{0};
    return to_glm(property(*paint_, AI_MATKEY_COLOR_EMISSIVE, aiColor4D{0}));
  }

  void read_gltf_colours() {
    Material& material = surface_.material;
    material.colour = to_glm(property(*paint_, AI_MATKEY_COLOR_DIFFUSE, aiColor4D{1}));
    material.emissive = emissive();
    // With a map the factors are only its scale, and are commonly 1.
    if (paint_->GetTextureCount(aiTextureType_UNKNOWN) == 0) {
      material.metallic = property(*paint_, AI_MATKEY_METALLIC_FACTOR, material.metallic);
      material.roughness = property(*paint_, AI_MATKEY_ROUGHNESS_FACTOR, material.roughness);
    }
    const std::string mode = property(*paint_, AI_MATKEY_GLTF_ALPHAMODE, aiString{}).C_Str();
    if (mode == "MASK") material.alpha = Material::Alpha::mask;
    if (mode == "BLEND") material.alpha = Material::Alpha::blend;
    surface_.infer_alpha = false;
  }

  void read_legacy_colours() {
    glm::vec4 colour = to_glm(property(*paint_, AI_MATKEY_COLOR_DIFFUSE, aiColor4D{1}));
    // Only OBJ and AC3D tint a texture, and an OBJ's black or Assimp's default grey is not meant
    // to.
    const glm::vec3 rgb{colour};
    const bool unset = format_ == "obj" && (rgb == glm::vec3{0} || rgb == glm::vec3{0.6F});
    const bool tints = among(format_, "obj ac ac3d") && !unset;
    if ((surface_.material.texture && !tints) || mesh_->HasVertexColors(0)) colour = glm::vec4{1};
    colour.a = property(*paint_, AI_MATKEY_OPACITY, 1.0F);
    // Exporters of these two disagree on which end of the scale is opaque.
    if (colour.a == 0 && among(format_, "dae fbx")) colour.a = 1;
    surface_.material.colour = linear_colour(colour);
    surface_.material.emissive = linear_colour(emissive());
  }

  void read_uvs() {
    auto channel = property(*paint_, AI_MATKEY_UVWSRC(colour_map_, 0), 0);
    if (!mesh_->HasTextureCoords(channel)) channel = 0;
    if (!mesh_->HasTextureCoords(channel)) return;
    const auto move = property(*paint_, AI_MATKEY_UVTRANSFORM(colour_map_, 0), aiUVTransform{});
    const float sine = std::sin(move.mRotation);
    const float cosine = std::cos(move.mRotation);
    for (const aiVector3D& stored :
         std::span{mesh_->mTextureCoords[channel], mesh_->mNumVertices}) {
      glm::vec2 uv{stored.x, stored.y};
      if (move.mRotation != 0) {
        const glm::vec2 arm = uv - 0.5F;
        uv = 0.5F + glm::vec2{cosine * arm.x - sine * arm.y, sine * arm.x + cosine * arm.y};
      }
      surface_.geometry.uvs.emplace_back(uv.x * move.mScaling.x + move.mTranslation.x,
                                         1 - (uv.y * move.mScaling.y + move.mTranslation.y));
    }
  }

  void read_geometry() {
    Primitive& out = surface_.geometry;
    for (unsigned i = 0; i < mesh_->mNumVertices; ++i) {
      out.positions.emplace_back(mesh_->mVertices[i].x, mesh_->mVertices[i].y,
                                 mesh_->mVertices[i].z);
      if (mesh_->HasNormals()) {
        out.normals.emplace_back(mesh_->mNormals[i].x, mesh_->mNormals[i].y, mesh_->mNormals[i].z);
      }
      if (mesh_->HasVertexColors(0)) {
        const glm::vec4 colour = to_glm(mesh_->mColors[0][i]);
        out.colours.push_back(is_gltf_ ? colour : linear_colour(colour));
      }
    }
    if (surface_.material.texture || surface_.opacity_map) read_uvs();
    for (const aiFace& face : std::span{mesh_->mFaces, mesh_->mNumFaces}) {
      if (face.mNumIndices == 3) {
        out.indices.insert(out.indices.end(), face.mIndices, face.mIndices + 3);
        continue;
      }
      Node& node = builder_->node();
      ++node.lines_and_points;
      if (face.mNumIndices == 2) {
        node.line = {out.positions.at(face.mIndices[0]), out.positions.at(face.mIndices[1])};
      }
    }
  }

  const aiScene* source_;
  const aiMesh* mesh_;
  const aiMaterial* paint_;
  Scene* scene_;
  SceneBuilder* builder_;
  std::string format_;
  bool is_gltf_;
  aiTextureType colour_map_ = aiTextureType_DIFFUSE;
  Surface surface_;
};

}  // namespace

Result<> add_assimp_mesh(const aiScene& source, const aiMesh& mesh, Scene& scene,
                         SceneBuilder& builder) {
  return MeshReader{source, mesh, scene, builder}.read();
}

}  // namespace repnet::convert
