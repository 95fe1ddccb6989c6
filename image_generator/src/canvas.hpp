#pragma once

#include <memory>
#include <osgViewer/Viewer>

#include "repnet/error.hpp"
#include "repnet/image.hpp"

namespace repnet::ig {

/// What the current OpenGL context has drawn, shrunk by `oversampling`.
[[nodiscard]] Image read_frame(int width, int height, std::uint32_t oversampling = 1);

/// Somewhere to draw without a display: an OSG viewer in a surfaceless EGL context. One at a time,
/// on the thread that made it.
class Canvas {
 public:
  /// Edges are smoothed by drawing up to `oversampling` times as wide and as high.
  static Result<std::unique_ptr<Canvas>> create(std::uint32_t width, std::uint32_t height,
                                                std::uint32_t oversampling);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  [[nodiscard]] osgViewer::Viewer& viewer() { return *viewer_; }
  [[nodiscard]] std::uint32_t oversampling() const { return oversampling_; }

  /// Draws one frame.
  [[nodiscard]] Image draw();

  /// Runs a frame that draws nothing, so that uploads to the graphics card go on.
  void idle();

 private:
  Canvas(std::uint32_t width, std::uint32_t height, std::uint32_t oversampling);
  [[nodiscard]] bool make_context();

  std::uint32_t oversampling_;
  int width_;  ///< As drawn, which is before shrinking.
  int height_;
  void* display_ = nullptr;
  void* surface_ = nullptr;
  void* context_ = nullptr;
  osg::ref_ptr<osgViewer::Viewer> viewer_;
};

}  // namespace repnet::ig
