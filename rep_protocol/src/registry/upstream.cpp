#include "repnet/lan/upstream.hpp"

#include <algorithm>

#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using namespace std::chrono_literals;

/// Long enough to cover a crowd that starts together, and short enough that a moved tag is seen.
constexpr Duration tag_lifetime = 2s;
constexpr Duration listings_lifetime = 30s;
/// Each costs two requests. A larger repository needs the tags that 'repnet push' gives.
constexpr std::size_t max_listings = 256;
constexpr std::size_t max_homes = 100'000;

/// Whether it says nothing of the model that was asked for, and so must not be remembered.
bool may_pass(const Error& error) {
  return error.code == Errc::network || error.code == Errc::io;
}

}  // namespace

Result<std::shared_ptr<Upstream>> Upstream::open(const RegistryOptions& options, Trust trust,
                                                 std::optional<Store> store, const Limits& limits) {
  if (options.url.empty()) return std::shared_ptr<Upstream>{};
  REPNET_TRY(Registry registry, Registry::open(options, limits));
  return std::make_shared<Upstream>(std::move(registry), std::move(trust), std::move(store));
}

Upstream::Upstream(Registry registry, Trust trust, std::optional<Store> store)
    : registry_{std::move(registry)}, trust_{std::move(trust)}, store_{std::move(store)} {}

template <class Value, class Fetch>
Result<Value> Upstream::share(Flights<Value>& flights, const std::string& key, Duration lifetime,
                              Fetch fetch) {
  std::unique_lock lock{mutex_};
  std::erase_if(flights.by_key,
                [now = Clock::now()](const auto& entry) { return entry.second.stale_at <= now; });
  const auto [flight, is_ours] = flights.by_key.try_emplace(key);
  if (!is_ours) {
    const auto answer = flight->second.answer;
    lock.unlock();
    return answer.get();
  }
  std::promise<Result<Value>> promise;
  flight->second.answer = promise.get_future();
  lock.unlock();
  Result<Value> answer = catching(fetch);
  promise.set_value(answer);
  lock.lock();
  if (answer && lifetime > Duration::zero()) {
    flight->second.stale_at = Clock::now() + lifetime;
  } else {
    flights.by_key.erase(flight);
  }
  return answer;
}

Result<WrappedRoot> Upstream::root(const std::string& reference, std::string_view name) {
  const Registry repository = registry_.or_named(name);
  const auto fetch = [&]() -> Result<WrappedRoot> {
    REPNET_TRY(WrappedRoot found, repository.get_root(reference));
    const std::lock_guard lock{mutex_};
    if (homes_.size() >= max_homes) homes_.clear();
    if (!name.empty()) homes_[found.root.checksum()] = name;
    return found;
  };
  REPNET_TRY(WrappedRoot found,
             share(roots_, repository.url() + ":" + reference, tag_lifetime, fetch));
  REPNET_CHECK(trust_.get()->check(found.root));
  return found;
}

std::string Upstream::home_of(Checksum checksum) {
  const std::lock_guard lock{mutex_};
  const auto found = homes_.find(checksum);
  return found == homes_.end() ? std::string{} : found->second;
}

Result<WrappedRoot> Upstream::root(Checksum checksum) {
  Result<WrappedRoot> tagged = root(tag_of(checksum), home_of(checksum));
  if (tagged || tagged.error().code != Errc::not_found) return tagged;
  REPNET_TRY(const std::vector<Listing> listed, listings());
  const auto listing = std::ranges::find(listed, checksum, &Listing::checksum);
  if (listing == listed.end()) return tagged;
  REPNET_TRY(WrappedRoot found, root(listing->tag));
  if (found.root.checksum() != checksum) return tagged;  // The tag has moved since.
  return found;
}

Result<Blob> Upstream::blob(const Digest& digest, std::uint64_t max_bytes, std::string_view name) {
  return share(blobs_, digest.hex(), Duration::zero(), [&]() -> Result<Blob> {
    if (Result<Blob> held = store_ ? store_->get(digest) : Error{}) return held;
    REPNET_TRY(Blob fetched, registry_.or_named(name).get_blob(digest, max_bytes));
    ++blobs_fetched_;
    bytes_fetched_ += fetched.size();
    // A full disk is no reason to withhold it, and the coordinator's own write will report that.
    if (store_) static_cast<void>(store_->put(fetched));
    return fetched;
  });
}

Result<Blob> Upstream::blob(const BlobEntry& entry, Checksum listed_by) {
  REPNET_TRY(Blob fetched, blob(entry.digest, entry.size, home_of(listed_by)));
  if (fetched.size() == entry.size) return fetched;
  return Error{Errc::malformed, url(), "a blob is not of the size that its description gives",
               "get a fresh copy from its publisher"};
}

Result<std::vector<std::string>> Upstream::tags(std::string_view name) {
  const Registry repository = registry_.or_named(name);
  return share(tags_, repository.url(), tag_lifetime, [&] {
    Result<std::vector<std::string>> listed = repository.tags();
    // A repository comes into being with its first push.
    if (!listed && listed.error().code == Errc::not_found) listed = std::vector<std::string>{};
    return listed;
  });
}

Result<std::vector<Upstream::Listing>> Upstream::listings() {
  REPNET_TRY(std::vector<std::string> plain, tags());
  std::erase_if(plain, [](const auto& tag) { return checksum_in_tag(tag) || type_in_tag(tag); });
  plain.resize(std::min(plain.size(), max_listings));
  std::string key;  // So that a new tag is looked at without delay.
  for (const std::string& tag : plain) key += tag + " ";
  return share(listings_, key, listings_lifetime, [&]() -> Result<std::vector<Listing>> {
    std::vector<Listing> listed;
    for (const std::string& tag : plain) {
      const Result<WrappedRoot> found = root(tag);
      if (found) {
        listed.push_back({tag, found->root.checksum(), found->root.description().entity_types});
      } else if (may_pass(found.error())) {
        return found.error();
      }
    }
    return listed;
  });
}

Result<std::optional<Upstream::Match>> Upstream::match(const EntityType& type) {
  const Result<WrappedRoot> exact = root(tag_of(type));
  if (exact) return Match{type, exact->root.checksum()};
  if (exact.error().code != Errc::not_found) return exact.error();

  REPNET_TRY(const std::vector<std::string> all_tags, tags());
  REPNET_TRY(const std::vector<Listing> listed, listings());
  std::map<EntityType, std::string> tags_by_type;
  for (const Listing& listing : listed) {
    for (const EntityType& offered : listing.types) tags_by_type[offered] = listing.tag;
  }
  for (const std::string& tag : all_tags) {
    if (const std::optional<EntityType> offered = type_in_tag(tag)) tags_by_type[*offered] = tag;
  }
  std::vector<EntityType> offered;
  offered.reserve(tags_by_type.size());
  for (const auto& entry : tags_by_type) offered.push_back(entry.first);
  while (const std::optional<EntityType> best = best_match(type, offered)) {
    const Result<WrappedRoot> found = root(tags_by_type.at(*best));
    if (found) return Match{*best, found->root.checksum()};
    if (may_pass(found.error())) return found.error();
    std::erase(offered, *best);  // Untrusted or gone: the next best may serve.
  }
  return std::nullopt;
}

}  // namespace repnet
