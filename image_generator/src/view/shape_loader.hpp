#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <osgUtil/IncrementalCompileOperation>
#include <osgViewer/Viewer>
#include <thread>
#include <vector>

#include "repnet/entity.hpp"
#include "repnet/scene/shape.hpp"

namespace repnet::ig {

/// A drawable as OSG nodes. Until it is ready, only `drawable` may be read.
struct LoadedShape {
  std::shared_ptr<const Drawable> drawable;
  bool is_ready = false;
  scene::Shape shape;
  std::vector<Marking> guessed_markings;
  std::vector<Zone> zones;
};

/// Keeps new models from stalling a frame. It builds their nodes on a thread of its own, smallest
/// first, and has the viewer upload them for a few milliseconds in each frame.
class ShapeLoader {
 public:
  explicit ShapeLoader(osgViewer::Viewer& viewer);

  /// One drawable has one shape, for as long as anyone holds that.
  [[nodiscard]] std::shared_ptr<const LoadedShape> load(std::shared_ptr<const Drawable> drawable);

  /// Once a frame.
  void advance();

 private:
  using Uploader = osgUtil::IncrementalCompileOperation;
  struct Upload {
    std::shared_ptr<LoadedShape> loaded;
    osg::ref_ptr<Uploader::CompileSet> progress;
  };

  void build_until(const std::stop_token& stop);

  osg::ref_ptr<Uploader> uploader_ = new Uploader;
  std::map<const Drawable*, std::weak_ptr<LoadedShape>> known_;
  std::vector<Upload> uploads_;

  std::mutex mutex_;  ///< For the two lists below.
  std::condition_variable_any has_work_;
  std::multimap<std::size_t, std::shared_ptr<LoadedShape>> unbuilt_;  ///< By triangles.
  std::vector<std::shared_ptr<LoadedShape>> built_;
  std::jthread builder_;
};

}  // namespace repnet::ig
