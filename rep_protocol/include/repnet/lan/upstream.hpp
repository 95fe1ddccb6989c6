#pragma once

#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "repnet/detail/replaceable.hpp"
#include "repnet/lan/message.hpp"
#include "repnet/registry.hpp"
#include "repnet/signing.hpp"
#include "repnet/store.hpp"
#include "repnet/time.hpp"

namespace repnet {

/// A registry as a source of what is not held. Callers who want the same thing at the same time
/// share one fetch. Calls block, and are safe from any thread.
class Upstream {
 public:
  using Match = lan::TypeMatch;

  /// Null if the options have no URL. With a store, each blob is looked for there first, and is
  /// there before the call returns, so that a caller who comes just too late fetches nothing.
  static Result<std::shared_ptr<Upstream>> open(const RegistryOptions& options, Trust trust,
                                                std::optional<Store> store, const Limits& limits);
  Upstream(Registry registry, Trust trust, std::optional<Store> store);

  /// Only trusted roots are returned. `name` is the repository, if the URL names none.
  Result<WrappedRoot> root(const std::string& reference, std::string_view name = {});
  Result<WrappedRoot> root(Checksum checksum);
  Result<Blob> blob(const Digest& digest, std::uint64_t max_bytes, std::string_view name);
  Result<Blob> blob(const BlobEntry& entry, Checksum listed_by);
  Result<std::vector<std::string>> tags(std::string_view name = {});

  /// The representation for a type or, failing that, a stand-in.
  Result<std::optional<Match>> match(const EntityType& type);

  void set_trust(Trust trust) { trust_.set(std::move(trust)); }
  void cancel() const noexcept { registry_.cancel(); }
  [[nodiscard]] std::string url() const { return registry_.url(); }
  [[nodiscard]] std::uint64_t blobs_fetched() const noexcept { return blobs_fetched_; }
  [[nodiscard]] std::uint64_t bytes_fetched() const noexcept { return bytes_fetched_; }

 private:
  /// Fetches under way, and answers that are still fresh.
  template <class Value>
  struct Flights {
    struct Flight {
      std::shared_future<Result<Value>> answer;
      Time stale_at = never;
    };
    std::map<std::string, Flight> by_key;
  };

  /// What is under a tag of someone's own choosing, such as skopeo gives.
  struct Listing {
    std::string tag;
    Checksum checksum;
    std::vector<EntityType> types;
  };

  template <class Value, class Fetch>
  Result<Value> share(Flights<Value>& flights, const std::string& key, Duration lifetime,
                      Fetch fetch);
  Result<std::vector<Listing>> listings();
  [[nodiscard]] std::string home_of(Checksum checksum);

  Registry registry_;
  Replaceable<Trust> trust_;
  std::optional<Store> store_;
  std::atomic<std::uint64_t> blobs_fetched_ = 0;
  std::atomic<std::uint64_t> bytes_fetched_ = 0;

  std::mutex mutex_;
  Flights<WrappedRoot> roots_;
  Flights<Blob> blobs_;
  Flights<std::vector<std::string>> tags_;
  Flights<std::vector<Listing>> listings_;
  std::map<Checksum, std::string> homes_;  ///< The repository that each root was found in.
};

/// Where representations may come from besides the LAN, and whose are accepted from anywhere.
struct Sources {
  Trust trust;
  std::shared_ptr<Upstream> upstream;  ///< May be null.
};

}  // namespace repnet
