#include "canvas.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "pictures.hpp"

namespace repnet::ig {
namespace {

/// Beyond this, oversampling costs more memory and time than its smoothness is worth.
constexpr std::uint32_t max_oversampled_side = 6144;

}  // namespace

Image read_frame(int width, int height, std::uint32_t oversampling) {
  Image picture{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                Bytes(std::size_t{4} * width * height)};
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  picture = shrink(picture, oversampling);
  flip_rows(picture);
  return picture;
}

Canvas::Canvas(std::uint32_t width, std::uint32_t height, std::uint32_t oversampling)
    : oversampling_{std::clamp(max_oversampled_side / std::max(width, height), 1U, oversampling)},
      width_{static_cast<int>(width * oversampling_)},
      height_{static_cast<int>(height * oversampling_)} {}

Result<std::unique_ptr<Canvas>> Canvas::create(std::uint32_t width, std::uint32_t height,
                                               std::uint32_t oversampling) {
  std::unique_ptr<Canvas> canvas{new Canvas{width, height, oversampling}};
  if (!canvas->make_context()) {
    return Error{
        .code = Errc::unsupported,
        .cause = fmt::format("OpenGL cannot draw {}x{} pixels without a display (EGL error {:#x})",
                             width, height, eglGetError()),
        .remedy = "install the libegl-mesa0 and libgl1-mesa-dri packages"};
  }
  canvas->viewer_ = new osgViewer::Viewer;
  canvas->viewer_->setUpViewerAsEmbeddedInWindow(0, 0, canvas->width_, canvas->height_);
  return canvas;
}

Canvas::~Canvas() {
  viewer_ = nullptr;  // It frees its textures and buffers, for which it needs the context.
  if (display_ == nullptr) return;
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  if (context_ != nullptr) eglDestroyContext(display_, context_);
  if (surface_ != nullptr) eglDestroySurface(display_, surface_);
}

bool Canvas::make_context() {
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;

  // clang-format off
  constexpr std::array<EGLint, 13> wanted{
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
      EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
  // clang-format on
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (!eglChooseConfig(display_, wanted.data(), &config, 1, &count) || count == 0) return false;

  const std::array<EGLint, 5> size{EGL_WIDTH, width_, EGL_HEIGHT, height_, EGL_NONE};
  surface_ = eglCreatePbufferSurface(display_, config, size.data());
  if (surface_ == nullptr) return false;
  context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, nullptr);
  return context_ != nullptr && eglMakeCurrent(display_, surface_, surface_, context_);
}

Image Canvas::draw() {
  viewer_->frame();
  return read_frame(width_, height_, oversampling_);
}

void Canvas::idle() {
  osg::Camera& camera = *viewer_->getCamera();
  const GLbitfield cleared = camera.getClearMask();
  camera.setCullMask(0);
  camera.setClearMask(0);
  viewer_->frame();
  camera.setCullMask(~0U);
  camera.setClearMask(cleared);
}

}  // namespace repnet::ig
