#pragma once

#include <set>

#include "client/asset_cache.hpp"
#include "client/decode_job.hpp"
#include "client/drawable_store.hpp"

namespace repnet::client {

/// Decodes the drawables that are asked for, the most urgent first, and each only once there is
/// room.
///
/// First pictures go at once, and the others one at a time. If the most urgent does not fit, those
/// that are lighter than what they replace go ahead of it. If nothing fits, the least urgent is
/// blocked, which tells its entities to let go of what they show.
class DrawableCache {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// A decode has ended, well or badly, or has been blocked.
    virtual void on_decoded(Checksum checksum, const std::optional<Decoder::Failure>& failure,
                            Time now) = 0;
    /// Whether an untextured vehicle is likely to ask for its textures in a moment.
    [[nodiscard]] virtual bool expects_untextured() const = 0;
  };

  /// The greater is the more urgent.
  struct Urgency {
    bool is_untextured = false;
    bool is_nearest = false;
    double screen_error = 0;
    auto operator<=>(const Urgency&) const = default;
  };

  DrawableCache(lan::Node& node, const lan::BlobCache& blobs, const ClientOptions& options,
                Listener& listener);

  /// Asks for a drawable that is not held, until withdraw(). `replaces` is what the asker shows.
  void request(const Root& root, const DrawableKey& key, const Urgency& urgency,
               const Drawable* replaces);
  void withdraw(Checksum checksum);
  /// Starts the next decode, unless `may_start` is false.
  Time advance(bool may_start, Time now);

  [[nodiscard]] bool is_broken(DrawableKey key) const;
  [[nodiscard]] bool is_blocked(const DrawableKey& key) const { return blocked_.contains(key); }
  [[nodiscard]] bool is_under_way(const DrawableKey& key) const { return running_ == key; }
  [[nodiscard]] bool is_decoding(Checksum checksum) const;

  void expire(Time now);
  void forget(Checksum checksum);

  /// What may be on show. The rest lets an entity keep what it has while the next is decoded.
  [[nodiscard]] std::uint64_t bytes_to_plan() const;
  [[nodiscard]] std::uint64_t bytes() const { return store_.resident().bytes() + assets_.bytes(); }
  [[nodiscard]] std::uint64_t decodes() const noexcept { return decodes_; }
  [[nodiscard]] std::uint64_t unused_decodes() const noexcept { return unused_decodes_; }

  [[nodiscard]] DrawableStore& store() noexcept { return store_; }
  [[nodiscard]] const SizeTable& sizes() const noexcept { return sizes_; }
  /// What goes with the levels. It is forgotten along with them.
  [[nodiscard]] AssetCache& assets() noexcept { return assets_; }

 private:
  struct Request {
    Root root;
    Urgency urgency;
    bool frees_memory = false;
  };
  /// Whether the memory that decoding takes while it works must fit the budget too.
  enum class Fit : std::uint8_t { while_working, when_done };
  using Requests = std::map<DrawableKey, Request>;

  void start_next(Time now);
  [[nodiscard]] bool awaits_untextured(const Request& next, Time now);
  /// True if it has started, or will once evicted drawables have been freed.
  bool try_to_start(Requests::iterator request, Fit fit, Time now);
  void start(const Root& root, const DrawableKey& key, std::uint64_t spare_bytes);
  void finish(const Root& root, const DrawableKey& key, DecodeJob::Outcome outcome, Time now);

  Listener& listener_;
  Decoder decoder_;
  SizeTable sizes_;
  DecodeJob::Context context_;
  DrawableStore store_;
  AssetCache assets_;

  Requests requests_;
  std::set<DrawableKey> first_pictures_;  ///< Under way.
  std::optional<DrawableKey> running_;
  std::set<DrawableKey> broken_;  ///< With their images whole.
  std::set<DrawableKey> blocked_;
  Time next_try_ = never;
  Time awaiting_since_ = never;
  std::uint64_t decodes_ = 0;
  std::uint64_t unused_decodes_ = 0;
};

}  // namespace repnet::client
