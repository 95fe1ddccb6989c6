#include <thread>

#include "repnet/mirror/source.hpp"
#include "repnet/registry.hpp"
#include "repnet/try.hpp"
#include "warnings.hpp"

namespace repnet::mirror {
namespace {

class CatalogueSource final : public Source {
 public:
  CatalogueSource(Registry registry, std::optional<Duration> interval, Log log, StopCheck is_over)
      : registry_{std::move(registry)},
        interval_{interval},
        warnings_{std::move(log)},
        is_over_{std::move(is_over)},
        canceller_{std::bind_front(&CatalogueSource::cancel_when_over, this)} {}

  Candidates candidates(const Rows& listed, Time now) override {
    if (now >= next_reading_) {
      // The rows stay as they are while the server is out of reach.
      if (!has_read_) {
        for (const auto& [type, match] : listed) tagged_[type] = {match};
      }
      read_tags();
      next_reading_ = interval_ ? now + *interval_ : never;
    }
    return tagged_;
  }

  std::optional<Root> root_of(Checksum checksum) override {
    const auto found = roots_.find(checksum);
    return found == roots_.end() ? std::nullopt : std::optional{found->second};
  }

  Result<Representation> fetch(const Root& root) override {
    Representation representation{root};
    for (const BlobEntry& entry : root.description().blobs) {
      REPNET_TRY(Blob blob, registry_.get_blob(entry.digest, entry.size));
      representation.blobs.push_back(std::move(blob));
    }
    return representation;
  }

  [[nodiscard]] bool has_ended() const override { return next_reading_ == never; }

  Result<> outcome() const override {
    if (!faults_.empty()) return faults_.front();
    if (has_read_) return {};
    return Error{Errc::network, registry_.url(),
                 "the mirror stopped before it had read the catalogue",
                 "check the server, or allow more time"};
  }

 private:
  void cancel_when_over(const std::stop_token& token) const {
    while (!token.stop_requested() && !is_over_())
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
    registry_.cancel();
  }

  void read_tags() {
    const Result<std::vector<std::string>> tags = registry_.tags();
    std::vector<Error> faults;
    Candidates tagged;
    std::map<Checksum, Root> roots;
    for (const std::string& tag : tags ? *tags : std::vector<std::string>{}) {
      const std::optional<EntityType> type = type_in_tag(tag);
      if (!type || is_over_()) continue;
      std::vector<Match>& matches = tagged[*type];  // With none, a type keeps the row that it has.
      if (const Result<WrappedRoot> found = registry_.get_root(tag)) {
        matches = {{found->root.checksum()}};
        roots.emplace(found->root.checksum(), found->root);
      } else {
        faults.push_back(found.error());
        faults.back().file = registry_.url() + ":" + tag;
      }
    }
    if (is_over_()) return;  // It may have been cut short.

    if (!tags) faults.push_back(tags.error());
    if (faults.empty()) {
      for (const Error& past : faults_) warnings_.withdraw(past);
    }
    faults_ = std::move(faults);
    for (const Error& fault : faults_) warnings_.give(fault);
    if (!tags) return;
    if (tagged.empty()) {
      warnings_.give({Errc::not_found, registry_.url(), "it has no model for any entity type",
                      "push models that have entity types with 'repnet push'"});
    }
    tagged_ = std::move(tagged);
    roots_ = std::move(roots);
    has_read_ = true;
  }

  Registry registry_;
  std::optional<Duration> interval_;
  Warnings warnings_;
  StopCheck is_over_;
  Candidates tagged_;
  std::map<Checksum, Root> roots_;
  std::vector<Error> faults_;  ///< Of the latest reading.
  Time next_reading_ = long_ago;
  bool has_read_ = false;
  std::jthread canceller_;  ///< The registry's calls block, and must not outlast a stop.
};

}  // namespace

Result<std::unique_ptr<Source>> follow_catalogue(const RegistryOptions& server,
                                                 std::optional<Duration> interval,
                                                 const Limits& limits, Log log, StopCheck is_over) {
  REPNET_TRY(Registry registry, Registry::open(server, limits));
  return std::make_unique<CatalogueSource>(std::move(registry), interval, std::move(log),
                                           std::move(is_over));
}

}  // namespace repnet::mirror
