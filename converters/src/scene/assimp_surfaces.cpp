#include "scene/assimp_surfaces.hpp"

#include <algorithm>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/polygon.hpp"
#include "scene/shading.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

glm::dmat4 node_to_root(const aiNode& node) {
  glm::dmat4 matrix{1};
  for (const aiNode* step = &node; step != nullptr; step = step->mParent) {
    matrix = matrix_of(step->mTransformation) * matrix;
  }
  return matrix;
}

/// Puts a COLLADA skin where its joints stand. Assimp keeps the bind shape in the bones' offsets.
void pose_collada_skin(const aiNode& holder, const aiMesh& mesh, Primitive& geometry) {
  const aiNode* root = &holder;
  while (root->mParent != nullptr) root = root->mParent;
  const glm::dmat4 to_holder = glm::inverse(node_to_root(holder));
  std::vector<glm::dmat4> sums(geometry.positions.size(), glm::dmat4{0});
  for (const aiBone* bone : std::span{mesh.mBones, mesh.mNumBones}) {
    const aiNode* const joint = root->FindNode(bone->mName);
    if (joint == nullptr) continue;
    const glm::dmat4 pose = to_holder * node_to_root(*joint) * matrix_of(bone->mOffsetMatrix);
    for (const aiVertexWeight& share : std::span{bone->mWeights, bone->mNumWeights}) {
      if (share.mVertexId < sums.size()) sums[share.mVertexId] += pose * double{share.mWeight};
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double weight = sums[i][3][3];
    if (!(weight > 0)) continue;
    geometry.positions[i] = sums[i] * glm::dvec4{geometry.positions[i], 1} / weight;
    if (geometry.normals.empty()) continue;
    geometry.normals[i] = glm::inverseTranspose(glm::dmat3{sums[i]}) * geometry.normals[i];
  }
}

Primitive read_assimp_vertices(const aiMesh& mesh, bool colours_are_linear) {
  Primitive out;
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
    out.positions.emplace_back(mesh.mVertices[i].x, mesh.mVertices[i].y, mesh.mVertices[i].z);
    if (mesh.HasNormals()) {
      out.normals.emplace_back(mesh.mNormals[i].x, mesh.mNormals[i].y, mesh.mNormals[i].z);
    }
    if (!mesh.HasVertexColors(0)) continue;
    const aiColor4D& stored = mesh.mColors[0][i];
    const glm::vec4 colour{stored.r, stored.g, stored.b, stored.a};
    out.colours.push_back(colours_are_linear ? colour : linear_colour(colour));
  }
  return out;
}

std::vector<UvChannel> read_assimp_uvs(const aiMesh& mesh) {
  std::vector<UvChannel> channels(AI_MAX_NUMBER_OF_TEXTURECOORDS);
  for (unsigned channel = 0; channel < channels.size(); ++channel) {
    if (!mesh.HasTextureCoords(channel)) continue;
    for (const aiVector3D& uv : std::span{mesh.mTextureCoords[channel], mesh.mNumVertices}) {
      channels[channel].emplace_back(uv.x, uv.y);
    }
  }
  return channels;
}

}  // namespace

glm::dmat4 matrix_of(const aiMatrix4x4& matrix) {
  return glm::dmat4{glm::transpose(glm::make_mat4(&matrix.a1))};
}

Result<> add_assimp_mesh(const aiNode& holder, const aiMesh& mesh, const SourcePaint& paint,
                         std::string_view format, SceneBuilder& builder) {
  const bool is_gltf = among(format, "gltf glb");
  Surface surface{.material = paint.material,
                  .geometry = read_assimp_vertices(mesh, is_gltf),
                  .infer_alpha = paint.infer_alpha};
  Primitive& out = surface.geometry;
  if (!out.colours.empty() && !is_gltf)
    surface.material.colour = {1, 1, 1, paint.material.colour.a};
  if (!paint.maps.empty()) attach_maps(paint.maps, read_assimp_uvs(mesh), surface);
  if (format == "dae" && mesh.HasBones()) pose_collada_skin(holder, mesh, out);

  Node& node = builder.node();
  node.dropped.insert(node.dropped.end(), paint.dropped.begin(), paint.dropped.end());
  if (mesh.mNumAnimMeshes > 0) node.dropped.emplace_back("morphing");
  for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
    if (face.mNumIndices >= 3) {
      append_face(out.positions, {face.mIndices, face.mNumIndices}, out.indices);
      continue;
    }
    ++node.lines_and_points;
    if (face.mNumIndices == 2) {
      node.line = {out.positions.at(face.mIndices[0]), out.positions.at(face.mIndices[1])};
    }
  }
  const auto exists = [&](std::uint32_t corner) { return corner < out.positions.size(); };
  // An OBJ file's own normals outrank its smoothing groups.
  const bool is_flat = paint.flat && (format != "obj" || out.normals.empty());
  if (is_flat && std::ranges::all_of(out.indices, exists)) make_faceted(out);
  return builder.add(std::move(surface));
}

}  // namespace repnet::convert
