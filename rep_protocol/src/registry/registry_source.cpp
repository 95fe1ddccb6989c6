#include "registry/registry_source.hpp"

#include <algorithm>

#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

constexpr std::size_t max_blobs_at_once = 4;  ///< For one representation.
/// A download is held in memory, so larger ones go one at a time.
constexpr std::uint64_t largest_shared_download = 16 << 20;
constexpr Duration rest_after_failure = std::chrono::seconds{2};

}  // namespace

bool RegistrySource::fetch(const Request& request, bool is_overdue, Time now) {
  const Checksum checksum = std::get<Checksum>(request.subject);
  if (!is_overdue && !pulls_.contains(checksum)) return false;
  std::shared_ptr<Pull>& pull = pulls_[checksum];
  if (!pull) pull = std::make_shared<Pull>();
  if (now < pull->rest_until || !(is_overdue || pull->has_delivered)) return false;
  if (request.kind == Request::Kind::blobs) {
    get_blobs(checksum, request.blobs);
  } else {
    get_picture(checksum, request.appearance);
  }
  return pull->has_delivered;
}

bool RegistrySource::is_fetching(Checksum checksum) const {
  const auto found = pulls_.find(checksum);
  return found != pulls_.end() && !found->second->under_way.empty();
}

template <class Get>
void RegistrySource::start(Checksum checksum, std::optional<BlobIndex> row, WorkQueue queue,
                           const Get& get) {
  if (!pulls_.at(checksum)->under_way.insert(row).second) return;
  node_.defer(queue, [=, this, weak = std::weak_ptr{pulls_.at(checksum)}]() -> Continuation {
    return [=, this, result = catching(get)](Time now) {
      const std::shared_ptr<Pull> pull = weak.lock();
      if (!pull) return;
      pull->under_way.erase(row);
      const Result<> taken = result ? coordinator_.accept(checksum, *result, now) : result.error();
      pull->has_delivered = static_cast<bool>(taken);
      if (taken) return;
      pull->rest_until = now + rest_after_failure;
      coordinator_.on_remote_failure(checksum, taken.error(), now);
    };
  });
}

void RegistrySource::get_picture(Checksum checksum, std::uint32_t appearance) {
  start(checksum, std::nullopt, WorkQueue::lookup, [=, this]() -> Result<FirstPicture> {
    REPNET_TRY(const WrappedRoot found, upstream_->root(checksum));
    const Description& description = found.root.description();
    const BlobIndex index = first_picture_mesh(description, description.state_for(appearance));
    REPNET_TRY(Blob mesh, upstream_->blob(description.blobs[at(index)], checksum));
    return FirstPicture{found.root, std::move(mesh)};
  });
}

void RegistrySource::get_blobs(Checksum checksum, const BlobSet& blobs) {
  const std::vector<BlobEntry>& table = coordinator_.partial(checksum)->root.description().blobs;
  std::vector<BlobIndex> smallest_first = blobs.members();
  std::ranges::sort(smallest_first, {}, [&](BlobIndex index) { return table[at(index)].size; });
  const auto& under_way = pulls_.at(checksum)->under_way;
  for (const BlobIndex index : smallest_first) {
    const bool must_go_alone = table[at(index)].size > largest_shared_download;
    if (under_way.size() >= (must_go_alone ? 1 : max_blobs_at_once)) return;
    start(checksum, index, WorkQueue::download,
          [=, this, entry = table[at(index)]] { return upstream_->blob(entry, checksum); });
  }
}

}  // namespace repnet::lan
