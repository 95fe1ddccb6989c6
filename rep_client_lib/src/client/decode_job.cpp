#include "client/decode_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/detail/option_name.hpp"
#include "repnet/text.hpp"

namespace repnet::client {
namespace {

/// A first picture is drawn however small the budget, unless it is absurdly large.
constexpr std::uint64_t first_picture_allowance = 64 << 20;
/// decode_mesh() counts the worst case against its limit, which is several times the usual.
constexpr std::uint64_t worst_case_swelling = 8;

/// What each image is used as. One that is used in two ways keeps all its channels.
std::map<BlobIndex, Texels> uses_of(const Mesh& mesh, const Composition& composition) {
  std::map<BlobIndex, Texels> uses;
  const auto note = [&uses](BlobIndex image, Texels texels) {
    Texels& use = uses.try_emplace(image, texels).first->second;
    use = std::min(use, texels);
  };
  for (const BlobIndex texture : composition.textures()) note(texture, Texels::colours);
  const std::vector<BlobIndex> maps = composition.maps();
  for (const Material& material : mesh.materials) {
    for (const Material::Map& map : material.maps) note(maps[map.slot], texels_of(map.kind));
  }
  for (const BlobIndex unused : maps) uses.try_emplace(unused, Texels::numbers);
  return uses;
}

}  // namespace

DecodeJob::DecodeJob(const Context& context, Root root, const DrawableKey& key,
                     std::uint64_t spare_bytes, Done done)
    : context_{context},
      root_{std::move(root)},
      key_{key},
      composition_{key.composition(root_.description())},
      spare_bytes_{spare_bytes},
      planned_bytes_{total_bytes(context.sizes.footprint(root_, key))},
      done_{std::move(done)} {}

void DecodeJob::start(const Context& context, const Root& root, const DrawableKey& key,
                      std::uint64_t spare_bytes, Done done) {
  const auto job = std::make_shared<DecodeJob>(context, root, key, spare_bytes, std::move(done));
  context.sizes.images(job->composition_).empty() ? job->decode_mesh() : job->read_headers();
}

std::uint64_t DecodeJob::working_bytes(const Context& context, const Root& root,
                                       const DrawableKey& key) {
  std::uint64_t most = 2 * context.sizes.footprint(root, key).front().bytes;
  for (const BlobIndex image : context.sizes.images(key.composition(root.description()))) {
    const TextureHeader header = context.sizes.header(root, image);
    most = std::max(
        most, context.decoder.working_bytes(header, halvings_for(header, key.max_image_side)));
  }
  return most;
}

/// Runs `work` on the queue, and `then` here with its result. Both keep the job alive.
template <class Work, class Then>
void DecodeJob::defer(lan::WorkQueue queue, const Work& work, const Then& then) {
  context_.node.defer(queue, [job = shared_from_this(), work, then]() -> lan::Continuation {
    return [job, then, result = work()](Time now) { then(result, now); };
  });
}

void DecodeJob::read_headers() {
  std::vector<BlobIndex> unseen = context_.sizes.images(composition_);
  std::erase_if(
      unseen, [this](BlobIndex image) { return context_.sizes.is_measured(key_.checksum, image); });
  defer(
      lan::WorkQueue::bulk,
      [this, unseen] {
        std::map<BlobIndex, Decoder::Attempt<TextureHeader>> headers;
        for (const BlobIndex image : unseen)
          headers.emplace(image, context_.decoder.header(root_.description().blobs[at(image)]));
        return headers;
      },
      [this](const auto& headers, Time now) {
        for (const auto& [image, header] : headers) {
          if (header.failure) return done_({.failure = header.failure}, now);
          context_.sizes.note_header(key_.checksum, image, header.value);
        }
        check_sizes(now);
      });
}

void DecodeJob::check_sizes(Time now) {
  const SizeTable& sizes = context_.sizes;
  std::uint64_t whole_bytes = 0;
  for (const BlobIndex image : sizes.images(composition_)) {
    const TextureHeader header = sizes.header(root_, image);
    whole_bytes += header.rgba_bytes();
    const std::uint64_t bytes =
        context_.decoder.working_bytes(header, halvings_for(header, key_.max_image_side));
    if (bytes > std::max(context_.budget_bytes, first_picture_allowance))
      return done_({.failure = Decoder::Failure{no_room(bytes)}}, now);
  }
  const Result<> allowed = context_.node.limits().check(&Limits::representation_bytes, whole_bytes,
                                                        "a decoded level's size");
  if (!allowed) return done_({.failure = Decoder::Failure{allowed.error()}}, now);
  if (total_bytes(sizes.footprint(root_, key_)) != planned_bytes_) return done_({}, now);
  decode_mesh();
}

void DecodeJob::decode_mesh() {
  const bool is_first_picture = key_.level == key_.coarsest(root_.description());
  const std::uint64_t expected = context_.sizes.footprint(root_, key_).front().bytes;
  const std::uint64_t max_bytes = std::max(
      first_picture_allowance,
      is_first_picture
          ? context_.budget_bytes
          : std::min(worst_case_swelling * expected + spare_bytes_, 2 * context_.budget_bytes));
  defer(
      is_first_picture ? lan::WorkQueue::urgent : lan::WorkQueue::bulk,
      [this, max_bytes] { return context_.decoder.mesh(root_.description(), key_, max_bytes); },
      [this, max_bytes](const auto& mesh, Time now) { on_mesh(mesh, max_bytes, now); });
}

void DecodeJob::on_mesh(const Decoder::Attempt<std::shared_ptr<const Mesh>>& mesh,
                        std::uint64_t max_bytes, Time now) {
  if (mesh.failure) {
    const bool lacked_room = mesh.failure->error.code == Errc::limit_exceeded &&
                             max_bytes < context_.node.limits().decoded_bytes;
    if (!lacked_room) return done_({.failure = mesh.failure}, now);
    if (max_bytes >= 2 * context_.budget_bytes || key_.level == key_.coarsest(root_.description()))
      return done_({.failure = Decoder::Failure{no_room(max_bytes)}}, now);
    // It is far larger than its description says, and may yet fit once others have made way.
    const Allocation expected = context_.sizes.footprint(root_, key_).front();
    context_.sizes.note_mesh(key_.checksum,
                             {expected.id, std::max(2 * expected.bytes, max_bytes / 2)});
    return done_({}, now);
  }
  mesh_ = mesh.value;
  const std::map<BlobIndex, Texels> uses = uses_of(*mesh_, composition_);
  for (const BlobIndex image : context_.sizes.images(composition_))
    undecoded_.emplace_back(image, uses.at(image));
  decode_images(now);
}

void DecodeJob::decode_images(Time now) {
  while (!undecoded_.empty() && !failure_) {
    const auto [image, texels] = undecoded_.back();
    const TextureHeader header = context_.sizes.header(root_, image);
    const int halvings = halvings_for(header, key_.max_image_side);
    const std::uint64_t bytes = context_.decoder.working_bytes(header, halvings);
    if (images_under_way_ > 0 && working_bytes_ + bytes > spare_bytes_) return;
    undecoded_.pop_back();
    ++images_under_way_;
    working_bytes_ += bytes;
    defer(
        lan::WorkQueue::images,
        [this, image, texels, halvings] {
          return context_.decoder.image(root_.description().blobs[at(image)], texels, halvings);
        },
        [this, image, bytes](const auto& decoded, Time later) {
          --images_under_way_;
          working_bytes_ -= bytes;
          if (decoded.failure) failure_ = decoded.failure;
          images_[image] = decoded.value;
          decode_images(later);
        });
  }
  if (images_under_way_ > 0) return;
  done_(failure_ ? Outcome{.failure = failure_} : Outcome{take_model()}, now);
}

Model DecodeJob::take_model() {
  // Only now, since a new plan in the middle of the job might no longer want it.
  context_.sizes.note_mesh(key_.checksum,
                           {SizeTable::mesh_id(root_.description(), key_), array_bytes(*mesh_)});
  Model model{std::move(mesh_)};
  for (const BlobIndex texture : composition_.textures())
    model.textures.push_back(images_.at(texture));
  if (context_.takes_maps) {
    for (const BlobIndex map : composition_.maps()) model.maps.push_back(images_.at(map));
  }
  for (const auto& [index, image] : std::exchange(images_, {}))
    context_.sizes.note_format(key_.checksum, index, image->format);
  return model;
}

Error no_room(std::uint64_t needed_bytes) {
  return {
      .code = Errc::limit_exceeded,
      .cause = fmt::format("a level takes at least {} once decoded, which is more than is left "
                           "of the client's memory, so a coarser one or smaller images are drawn",
                           format_bytes(needed_bytes)),
      .remedy = "give the client more with " + option_name("memory")};
}

}  // namespace repnet::client
