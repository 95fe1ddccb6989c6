#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <osg/Texture2D>

#include "pictures.hpp"

namespace repnet::ig {

/// The image's bytes as they are, with no colour conversion, and the right way up for a shape.
[[nodiscard]] inline osg::ref_ptr<osg::Texture2D> make_texture(Image picture,
                                                               osg::Texture::WrapMode wrap) {
  flip_rows(picture);
  const osg::ref_ptr<osg::Image> image = new osg::Image;
  image->allocateImage(static_cast<int>(picture.width), static_cast<int>(picture.height), 1,
                       GL_RGBA, GL_UNSIGNED_BYTE);
  std::ranges::copy(picture.rgba, image->data());
  osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D{image};
  texture->setWrap(osg::Texture::WRAP_S, wrap);
  texture->setWrap(osg::Texture::WRAP_T, wrap);
  texture->setResizeNonPowerOfTwoHint(false);
  return texture;
}

/// One texture for each image, for as long as the image lives.
class TextureCache {
 public:
  explicit TextureCache(osg::Texture::WrapMode wrap) : wrap_{wrap} {}

  [[nodiscard]] osg::Texture2D* of(const std::shared_ptr<const Image>& image) {
    if (const auto known = textures_.find(image); known != textures_.end()) return known->second;
    std::erase_if(textures_, [](const auto& entry) { return entry.first.expired(); });
    return textures_[image] = make_texture(*image, wrap_);
  }

 private:
  osg::Texture::WrapMode wrap_;
  std::map<std::weak_ptr<const Image>, osg::ref_ptr<osg::Texture2D>, std::owner_less<>> textures_;
};

}  // namespace repnet::ig
