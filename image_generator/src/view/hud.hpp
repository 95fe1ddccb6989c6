#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <osg/Camera>
#include <osg/MatrixTransform>
#include <osg/Texture2D>
#include <string>
#include <vector>

#include "font.hpp"

namespace repnet::ig {

/// Text and rectangles over the picture, said anew for each frame. Positions are the finished
/// picture's pixels, from its top left; colours are sRGB, from 0 to 1.
class Hud {
 public:
  static constexpr float line_height = 18;

  Hud(osg::Group& parent, Font font, std::uint32_t oversampling);

  /// Wipes it.
  void begin(const glm::vec2& size);

  void fill(const glm::vec2& corner, const glm::vec2& size, const glm::vec4& colour);
  void write(const glm::vec2& corner, const std::string& text, const glm::vec4& colour);

  [[nodiscard]] float width_of(const std::string& text);
  [[nodiscard]] const glm::vec2& size() const { return size_; }

 private:
  struct Line {
    osg::ref_ptr<osg::Texture2D> texture;
    float width = 0;
    bool is_in_use = false;
  };

  const Line& line_for(const std::string& text);
  void draw(const glm::vec2& corner, const glm::vec2& size, osg::Texture2D& texture,
            const glm::vec4& colour);

  Font font_;
  float oversampling_;
  glm::vec2 size_{1};
  osg::ref_ptr<osg::Camera> camera_ = new osg::Camera;
  osg::ref_ptr<osg::Node> square_;
  osg::ref_ptr<osg::Texture2D> white_;
  std::map<std::string, Line> lines_;
  std::vector<osg::ref_ptr<osg::MatrixTransform>> sprites_;  ///< Reused from frame to frame.
};

}  // namespace repnet::ig
