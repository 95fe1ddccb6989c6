// silhouette: how closely does a model's outline match a reference model's?
//
//   silhouette REFERENCE CANDIDATE [--pixels 128]
//
// Both models are drawn as flat, two-sided masks through the same orthographic
// cameras. The reference's bounding sphere is `pixels` across, on a canvas twice
// as wide so that a candidate which sticks out of the sphere pays for it. A view's
// error is 1 - IoU of the two masks. Colour, shading, texture transparency and
// anything beyond the canvas are not judged.
// Prints one JSON line. Exit status: 0 measured, 1 unusable model, 2 bad usage.
// It shares no code with the simplifier, and none of its views.

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Vec3 = aiVector3t<double>;  // Vec3 * Vec3 is the dot product, ^ the cross product.
using Triangle = std::array<Vec3, 3>;
using Mask = std::vector<bool>;

struct Sphere {
  Vec3 centre;
  double radius = 0;
};

void collect_triangles(const aiScene& scene, const aiNode& node, const aiMatrix4x4t<double>& parent,
                       std::vector<Triangle>& triangles) {
  const auto to_world = parent * static_cast<aiMatrix4x4t<double>>(node.mTransformation);
  for (unsigned m = 0; m < node.mNumMeshes; ++m) {
    const aiMesh& mesh = *scene.mMeshes[node.mMeshes[m]];
    for (unsigned f = 0; f < mesh.mNumFaces; ++f) {
      if (mesh.mFaces[f].mNumIndices != 3) continue;  // Points and lines cover no area.
      Triangle& triangle = triangles.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const aiVector3D& v = mesh.mVertices[mesh.mFaces[f].mIndices[corner]];
        triangle[corner] = to_world * Vec3(v.x, v.y, v.z);
        if (!std::isfinite(triangle[corner].SquareLength()))
          throw std::runtime_error("a vertex is not finite");
      }
    }
  }
  for (unsigned c = 0; c < node.mNumChildren; ++c)
    collect_triangles(scene, *node.mChildren[c], to_world, triangles);
}

// Every triangle instance of the file, in world space.
std::vector<Triangle> load_triangles(const std::string& path) {
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_Triangulate | aiProcess_ValidateDataStructure);
  if (!scene || !scene->mRootNode)
    throw std::runtime_error(path + ": " + importer.GetErrorString());
  std::vector<Triangle> triangles;
  collect_triangles(*scene, *scene->mRootNode, {}, triangles);
  return triangles;
}

// Centred on the bounding box, and just large enough to hold every vertex.
Sphere bounding_sphere(const std::vector<Triangle>& triangles) {
  if (triangles.empty()) throw std::runtime_error("the reference has no triangles");
  Vec3 low = triangles[0][0], high = low;
  for (const Triangle& triangle : triangles)
    for (const Vec3& v : triangle) {
      low = {std::min(low.x, v.x), std::min(low.y, v.y), std::min(low.z, v.z)};
      high = {std::max(high.x, v.x), std::max(high.y, v.y), std::max(high.z, v.z)};
    }
  Sphere sphere{(low + high) * 0.5};
  for (const Triangle& triangle : triangles)
    for (const Vec3& v : triangle)
      sphere.radius = std::max(sphere.radius, (v - sphere.centre).Length());
  if (sphere.radius == 0) throw std::runtime_error("the reference has no extent");
  return sphere;
}

// A Fibonacci spiral over one hemisphere. Opposite directions give mirrored
// silhouettes, so the usual 26 cube directions would be only 13 distinct views.
constexpr int view_count = 26;
Vec3 view_direction(int view) {
  constexpr double golden_angle = 2.399963229728653;
  const double height = (view + 0.5) / view_count, ring = std::sqrt(1 - height * height);
  return {ring * std::cos(view * golden_angle), height, ring * std::sin(view * golden_angle)};
}

// Twice the signed area of (a, b, point) in the image plane.
double edge_side(const Vec3& a, const Vec3& b, double x, double y) {
  return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

// Sets each pixel whose centre lies in the triangle, whatever its winding.
void fill_triangle(const Triangle& projected, int width, Mask& mask) {
  const auto& [a, b, c] = projected;
  if (edge_side(a, b, c.x, c.y) == 0) return;
  const auto pixel_at = [&](double v) { return static_cast<int>(std::clamp(v, 0.0, width - 1.0)); };
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [bottom, top] = std::minmax({a.y, b.y, c.y});
  for (int row = pixel_at(bottom); row <= pixel_at(top); ++row)
    for (int column = pixel_at(left); column <= pixel_at(right); ++column) {
      const double x = column + 0.5, y = row + 0.5;
      const auto [least, most] =
          std::minmax({edge_side(a, b, x, y), edge_side(b, c, x, y), edge_side(c, a, x, y)});
      if (least >= 0 || most <= 0) mask[row * width + column] = true;
    }
}

Mask draw_silhouette(const std::vector<Triangle>& triangles, const Sphere& frame,
                     const Vec3& direction, int pixels) {
  const Vec3 right = (Vec3(0, 1, 0) ^ direction).Normalize(), up = direction ^ right;
  const auto project = [&](const Vec3& v) {
    const Vec3 unit = (v - frame.centre) / frame.radius;
    return Vec3(unit * right + 2, unit * up + 2, 0) * (pixels / 2.0);
  };
  const int width = 2 * pixels;
  Mask mask(width * width);
  for (const auto& [a, b, c] : triangles)
    fill_triangle({project(a), project(b), project(c)}, width, mask);
  return mask;
}

// 1 - intersection over union; two empty masks agree.
double mask_error(const Mask& a, const Mask& b) {
  int both = 0, either = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    both += a[i] && b[i];
    either += a[i] || b[i];
  }
  return either == 0 ? 0 : 1 - static_cast<double>(both) / either;
}

bool parse_pixels(std::string_view text, int& pixels) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), pixels);
  return error == std::errc() && end == text.data() + text.size() && pixels >= 8 && pixels <= 4096;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  int pixels = 128;
  if (args.size() != 2 &&
      !(args.size() == 4 && args[2] == "--pixels" && parse_pixels(args[3], pixels))) {
    std::fputs("usage: silhouette REFERENCE CANDIDATE [--pixels 8..4096]\n", stderr);
    return 2;
  }
  const auto reference = load_triangles(args[0]), candidate = load_triangles(args[1]);
  const Sphere frame = bounding_sphere(reference);

  double sum = 0, worst = 0;
  for (int view = 0; view < view_count; ++view) {
    const Vec3 direction = view_direction(view);
    const double error = mask_error(draw_silhouette(reference, frame, direction, pixels),
                                    draw_silhouette(candidate, frame, direction, pixels));
    sum += error;
    worst = std::max(worst, error);
  }
  std::printf(
      "{\"reference_triangles\":%zu,\"candidate_triangles\":%zu,\"pixels\":%d,"
      "\"mean_error\":%.6f,\"worst_error\":%.6f}\n",
      reference.size(), candidate.size(), pixels, sum / view_count, worst);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "silhouette: %s\n", error.what());
  return 1;
}
