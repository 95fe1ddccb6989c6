#include "catalogue.hpp"

#include <algorithm>

#include "repnet/try.hpp"

namespace repnet::server {

Result<Catalogue> Catalogue::load(const Store& store, const Log& log) {
  REPNET_TRY(const std::vector<Checksum> listed, store.list());
  REPNET_TRY(const std::vector<Checksum> pins, store.pins());
  Catalogue catalogue;
  for (const Checksum checksum : listed) {
    const Result<Root> root = store.get_root(checksum);
    if (!root) {
      log(Severity::warning, root.error().message());
    } else if (std::ranges::all_of(root->description().blobs,
                                   [&](const BlobEntry& entry) { return store.has(entry); })) {
      catalogue.add(*root);
    }
  }
  for (const Checksum checksum : pins) {
    if (const Result<Root> root = store.get_root(checksum)) {
      catalogue.types_.add(checksum, root->description().entity_types, /*pinned=*/true);
    }
  }
  return catalogue;
}

void Catalogue::add(const Root& root) {
  whole_.insert_or_assign(root.checksum(), root);
  types_.add(root.checksum(), root.description().entity_types);
}

const Root* Catalogue::find_whole(Checksum checksum) const {
  const auto found = whole_.find(checksum);
  return found == whole_.end() ? nullptr : &found->second;
}

}  // namespace repnet::server
