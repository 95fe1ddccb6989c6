// What the ModelManager reports of its work.

#include <algorithm>

#include "client/model_manager.hpp"

namespace repnet::client {
namespace {

/// In the status, which is copied often.
constexpr std::size_t max_nameless_fetches = 64;

struct ByteCounts {
  std::uint64_t held = 0;
  std::uint64_t wanted = 0;
};

ByteCounts count_bytes(const lan::PartialRepresentation& partial, const lan::BlobSet& wanted) {
  ByteCounts bytes;
  for (const BlobIndex index : wanted.members()) {
    const std::uint64_t size = partial.root.description().blobs[at(index)].size;
    bytes.wanted += size;
    if (partial.held.contains(index)) bytes.held += size;
  }
  return bytes;
}

}  // namespace

bool ModelManager::is_busy() const {
  return matcher_.is_searching() || fetch_order_.is_withholding() ||
         std::ranges::any_of(models_, [this](const auto& entry) {
           return coordinator_.is_busy(entry.first) || is_decoding(entry.first);
         });
}

std::vector<Fetch> ModelManager::fetches() const {
  std::vector<Fetch> fetches;
  std::size_t nameless = 0;
  for (const auto& [checksum, model] : models_) {
    if (!coordinator_.is_busy(checksum)) continue;
    if (const lan::PartialRepresentation* partial = coordinator_.partial(checksum)) {
      const ByteCounts bytes = count_bytes(*partial, coordinator_.wanted(checksum));
      fetches.push_back({checksum, partial->root.description().name, bytes.held, bytes.wanted});
    } else if (++nameless <= max_nameless_fetches) {
      fetches.push_back({checksum});
    }
  }
  return fetches;
}

Loading ModelManager::loading() const {
  constexpr double share_of_fetching = 0.9;  // The rest is for decoding.
  Loading loading;
  double partly_done = 0;
  for (const auto& [type, group] : types_) {
    if (group.is_wanted() && matcher_.is_searching(type)) ++loading.pending;
    if (group.is_wanted() && matcher_.has_failed(type)) ++loading.unavailable;
  }
  for (const auto& [checksum, model] : models_) {
    const bool is_asked_for = model.asked_for || model.is_prefetched;
    if (!model.is_wanted() || !is_asked_for) continue;
    const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
    ByteCounts bytes;
    if (partial != nullptr) {
      lan::BlobSet wanted = coordinator_.wanted(checksum);
      wanted |= model.needs.finer;
      bytes = count_bytes(*partial, wanted);
    }
    loading.held_bytes += bytes.held;
    loading.wanted_bytes += bytes.wanted;
    if (coordinator_.is_busy(checksum) || is_decoding(checksum) ||
        fetch_order_.is_withholding(checksum)) {
      ++loading.pending;
      partly_done += share_of_fetching * static_cast<double>(bytes.held) /
                     static_cast<double>(std::max<std::uint64_t>(bytes.wanted, 1));
    } else {
      ++(partial != nullptr && bytes.held == bytes.wanted ? loading.ready : loading.unavailable);
    }
  }
  const double ended = loading.ready + loading.unavailable;
  if (loading.pending > 0) loading.fraction = (ended + partly_done) / (ended + loading.pending);
  return loading;
}

std::vector<Checksum> ModelManager::unwritten() const {
  std::vector<Checksum> checksums;
  for (const auto& [checksum, reason] : coordinator_.unwritten()) checksums.push_back(checksum);
  return checksums;
}

std::vector<Checksum> ModelManager::in_use() const {
  std::vector<Checksum> checksums;
  for (const auto& [checksum, model] : models_) {
    if (coordinator_.partial(checksum) == nullptr && !coordinator_.is_looking_on_disk(checksum))
      continue;
    if (model.is_wanted() || coordinator_.is_busy(checksum)) {
      checksums.push_back(checksum);
    }
  }
  return checksums;
}

}  // namespace repnet::client
