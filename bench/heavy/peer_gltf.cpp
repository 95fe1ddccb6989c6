#include "peer_gltf.hpp"

#include <webp/decode.h>

// Debian's library is built without Draco.
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_ENABLE_DRACO
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

namespace repnet::bench {
namespace {

bool load_webp(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
               std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
               int size, void* with_images) {
  if (!*static_cast<bool*>(with_images)) return true;
  if (WebPGetInfo(bytes, size, &image->width, &image->height) == 0) return false;
  image->image.resize(std::size_t{4} * image->width * image->height);
  return WebPDecodeRGBAInto(bytes, size, image->image.data(), image->image.size(),
                            4 * image->width) != nullptr;
}

}  // namespace

Result<> load_with_tinygltf(const std::string& path, bool with_images) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(load_webp, &with_images);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (loader.LoadBinaryFromFile(&model, &error, &warning, path)) return {};
  return Error{.file = path, .cause = error, .remedy = "make it again with gltf-transform"};
}

}  // namespace repnet::bench
