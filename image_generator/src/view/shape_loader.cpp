#include "view/shape_loader.hpp"

#include "heat_paint.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/marking_places.hpp"

namespace repnet::ig {
namespace {

void build(scene::ShapeBuilder& builder, LoadedShape& loaded) {
  const Drawable& drawable = *loaded.drawable;
  loaded.shape = builder.build(drawable.model);
  loaded.zones = zones_shown(drawable.description(), drawable.sensor == Sensor::infrared);
  label_zones(loaded.shape, drawable.model, loaded.zones);
  if (drawable.description().markings.empty()) {
    loaded.guessed_markings =
        guess_marking_places(*drawable.model.mesh, drawable.description().parts);
  }
}

}  // namespace

ShapeLoader::ShapeLoader(osgViewer::Viewer& viewer)
    : builder_{[this](const std::stop_token& stop) { build_until(stop); }} {
  // OSG's defaults, 1 ms and 20 objects, take seconds over a vehicle when frames are slow.
  uploader_->setMinimumTimeAvailableForGLCompileAndDeletePerFrame(0.004);
  uploader_->setMaximumNumOfObjectsToCompilePerFrame(1000);
  viewer.setIncrementalCompileOperation(uploader_);
}

std::shared_ptr<const LoadedShape> ShapeLoader::load(std::shared_ptr<const Drawable> drawable) {
  std::weak_ptr<LoadedShape>& known = known_[drawable.get()];
  if (auto loaded = known.lock()) return loaded;

  const std::size_t triangles = drawable->model.mesh->triangle_count();
  auto loaded = std::make_shared<LoadedShape>(LoadedShape{.drawable = std::move(drawable)});
  known = loaded;
  const std::lock_guard lock{mutex_};
  unbuilt_.emplace(triangles, loaded);
  has_work_.notify_one();
  return loaded;
}

void ShapeLoader::advance() {
  std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  for (Upload& upload : uploads_) upload.loaded->is_ready = upload.progress->compiled();
  std::erase_if(uploads_, [](const Upload& upload) { return upload.loaded->is_ready; });

  std::vector<std::shared_ptr<LoadedShape>> built;
  {
    const std::lock_guard lock{mutex_};
    built.swap(built_);
  }
  for (std::shared_ptr<LoadedShape>& loaded : built) {
    const osg::ref_ptr<osg::Group> whole = new osg::Group;
    for (const auto& [part, geode] : loaded->shape) whole->addChild(geode);
    uploads_.push_back({std::move(loaded), new Uploader::CompileSet{whole}});
    uploader_->add(uploads_.back().progress);
  }
}

void ShapeLoader::build_until(const std::stop_token& stop) {
  scene::ShapeBuilder builder{scene::Shading::linear};
  std::unique_lock lock{mutex_};
  while (has_work_.wait(lock, stop, [&] { return !unbuilt_.empty(); }) && !stop.stop_requested()) {
    std::shared_ptr<LoadedShape> loaded = std::move(unbuilt_.extract(unbuilt_.begin()).mapped());
    lock.unlock();
    // One that fails never becomes ready, so its entity keeps the level that it has.
    const bool is_built =
        attempt([&] { build(builder, *loaded); },
                [](const Error& error) {
                  OSG_WARN << "repnet-view: a level cannot be drawn: " << error.message() << '\n';
                });
    lock.lock();
    if (is_built) built_.push_back(std::move(loaded));
  }
}

}  // namespace repnet::ig
