#include "view/hud.hpp"

#include <algorithm>
#include <cmath>
#include <osg/BlendFunc>
#include <osg/Geometry>

#include "shaders.hpp"

namespace repnet::ig {
namespace {

constexpr Rgba white{255, 255, 255, 255};

/// Its top row is at v = 0, which suits a projection whose y runs down.
osg::ref_ptr<osg::Texture2D> to_texture(const Image& picture) {
  const osg::ref_ptr<osg::Image> image = new osg::Image;
  image->allocateImage(static_cast<int>(picture.width), static_cast<int>(picture.height), 1,
                       GL_RGBA, GL_UNSIGNED_BYTE);
  std::ranges::copy(picture.rgba, image->data());
  osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D{image};
  texture->setResizeNonPowerOfTwoHint(false);
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
  texture->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
  texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
  texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
  return texture;
}

}  // namespace

Hud::Hud(osg::Group& parent, Font font, std::uint32_t oversampling)
    : font_{std::move(font)},
      oversampling_{static_cast<float>(oversampling)},
      square_{osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Y_AXIS)},
      white_{to_texture(filled(1, 1, white))} {
  camera_->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
  camera_->setRenderOrder(osg::Camera::POST_RENDER);
  camera_->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
  camera_->setClearMask(0);
  camera_->setAllowEventFocus(false);
  osg::StateSet& state = *camera_->getOrCreateStateSet();
  state.setAttribute(overlay_program());
  state.setAttributeAndModes(new osg::BlendFunc{GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA});
  state.setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
  state.setRenderBinDetails(1, "TraversalOrderBin");
  parent.addChild(camera_);
}

void Hud::begin(const glm::vec2& size) {
  size_ = size;
  camera_->setProjectionMatrixAsOrtho2D(0, size.x, size.y, 0);
  camera_->removeChildren(0, camera_->getNumChildren());
  std::erase_if(lines_, [](const auto& entry) { return !entry.second.is_in_use; });
  for (auto& [text, line] : lines_) line.is_in_use = false;
}

void Hud::fill(const glm::vec2& corner, const glm::vec2& size, const glm::vec4& colour) {
  draw(corner, size, *white_, colour);
}

void Hud::write(const glm::vec2& corner, const std::string& text, const glm::vec4& colour) {
  const Line& line = line_for(text);
  draw(corner, {line.width, line_height}, *line.texture, colour);
}

float Hud::width_of(const std::string& text) {
  return line_for(text).width;
}

const Hud::Line& Hud::line_for(const std::string& text) {
  Line& line = lines_[text];
  line.is_in_use = true;
  if (line.texture) return line;
  const Image letters =
      font_.write(text, static_cast<std::uint32_t>(line_height * oversampling_), white);
  line.texture = to_texture(letters);
  line.width = static_cast<float>(letters.width) / oversampling_;
  return line;
}

void Hud::draw(const glm::vec2& corner, const glm::vec2& size, osg::Texture2D& texture,
               const glm::vec4& colour) {
  const std::size_t next = camera_->getNumChildren();
  if (next == sprites_.size()) sprites_.emplace_back(new osg::MatrixTransform)->addChild(square_);
  osg::MatrixTransform& sprite = *sprites_[next];
  // On whole pixels, letters stay sharp.
  sprite.setMatrix(osg::Matrixd::scale(size.x, size.y, 1) *
                   osg::Matrixd::translate(std::round(corner.x), std::round(corner.y), 0));
  osg::StateSet& state = *sprite.getOrCreateStateSet();
  state.setTextureAttribute(0, &texture);
  state.getOrCreateUniform("ink", osg::Uniform::FLOAT_VEC4)
      ->set(osg::Vec4f{colour.r, colour.g, colour.b, colour.a});
  camera_->addChild(&sprite);
}

}  // namespace repnet::ig
