#pragma once

#include <map>
#include <set>

#include "repnet/lan/fetch_coordinator.hpp"

namespace repnet::lan {

/// Fetches from an upstream registry what the LAN has been slow to supply. Once the registry has
/// delivered part of a representation, the LAN is no longer asked for the rest. After a failure the
/// registry is left alone for a while, and the LAN has its turn again.
class RegistrySource final : public RemoteSource {
 public:
  RegistrySource(Node& node, FetchCoordinator& coordinator, std::shared_ptr<Upstream> upstream)
      : node_{node}, coordinator_{coordinator}, upstream_{std::move(upstream)} {}

  bool fetch(const Request& request, bool is_overdue, Time now) override;
  void on_progress(Checksum /*checksum*/, Time /*now*/) override {}
  void forget(Checksum checksum) override { pulls_.erase(checksum); }
  [[nodiscard]] bool is_fetching(Checksum checksum) const override;

 private:
  struct Pull {
    std::set<std::optional<BlobIndex>> under_way;  ///< No index stands for the first picture.
    bool has_delivered = false;                    ///< And has not failed since.
    Time rest_until = long_ago;
  };

  void get_picture(Checksum checksum, std::uint32_t appearance);
  void get_blobs(Checksum checksum, const BlobSet& blobs);
  /// Runs `get` on `queue`, unless it is running, and passes its Result to the coordinator.
  template <class Get>
  void start(Checksum checksum, std::optional<BlobIndex> row, WorkQueue queue, const Get& get);

  Node& node_;
  FetchCoordinator& coordinator_;
  std::shared_ptr<Upstream> upstream_;
  /// Work under way holds a weak pointer, and so can tell that its pull has been forgotten.
  std::map<Checksum, std::shared_ptr<Pull>> pulls_;
};

}  // namespace repnet::lan
