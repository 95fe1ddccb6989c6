#include "client/page_release.hpp"

#include "repnet/detail/platform/process.hpp"

namespace repnet::client {
namespace {

template <class T>
void release_pages(const std::vector<T>& array) {
  platform::discard_pages(const_cast<T*>(array.data()), array.size() * sizeof(T));
}

void release_pages(const Image& image) {
  release_pages(image.rgba);
  release_pages(image.blocks);
  for (const Bytes& level : image.mipmaps) release_pages(level);
}

void release_pages(const Mesh& mesh) {
  for (const Primitive& one : mesh.primitives) {
    std::apply([](const auto&... arrays) { (release_pages(arrays), ...); },
               std::tie(one.positions, one.normals, one.uvs, one.colours, one.indices,
                        one.second_uvs, one.influences));
  }
}

template <class T>
std::shared_ptr<const T> with_release(std::shared_ptr<const T> sole_owner) {
  const T* const object = sole_owner.get();
  return {object, [owner = std::move(sole_owner)](const T* dying) mutable {
            release_pages(*dying);
            owner.reset();
          }};
}

}  // namespace

std::shared_ptr<const Image> releasing_pages(std::shared_ptr<const Image> sole_owner) {
  return with_release(std::move(sole_owner));
}

std::shared_ptr<const Mesh> releasing_pages(std::shared_ptr<const Mesh> sole_owner) {
  return with_release(std::move(sole_owner));
}

}  // namespace repnet::client
