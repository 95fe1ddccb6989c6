#pragma once

#include <deque>
#include <map>

#include "client/asset_cache.hpp"
#include "client/decoder.hpp"
#include "repnet/client_options.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::client {

/// Names one Drawable.
struct DrawableKey {
  Checksum checksum;
  std::size_t state = 0;
  Sensor sensor = Sensor::visual;
  std::size_t level = 0;
  Configuration configuration;

  [[nodiscard]] static DrawableKey of(const Drawable& drawable) noexcept {
    return {drawable.root.checksum(), drawable.state, drawable.sensor, drawable.level,
            drawable.configuration};
  }

  [[nodiscard]] Composition composition(const Description& description) const {
    if (sensor == Sensor::visual) return {description, {state, configuration}, level};
    return {description, description.states[state].infrared_levels[level]};
  }
  auto operator<=>(const DrawableKey&) const = default;
};

/// Decodes levels off the network thread, and keeps them within the memory budget. First pictures
/// go at once. Finer levels go one at a time, so that each is measured against the room that is
/// really left.
class DrawableCache {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// A decode has ended, well or badly.
    virtual void on_decoded(Checksum checksum, const Decoder::Outcome& outcome, Time now) = 0;
  };

  DrawableCache(lan::Node& node, const lan::BlobCache& blobs, const ClientOptions& options,
                Listener& listener);

  /// Null unless it is decoded.
  [[nodiscard]] std::shared_ptr<const Drawable> find(const DrawableKey& key) const;
  /// False if it is known to be undecodable, or too large for the memory that is left.
  [[nodiscard]] bool is_feasible(const DrawableKey& key) const;
  /// Starts to decode, unless that is done, under way or infeasible.
  void prepare(const Root& root, const DrawableKey& key);

  /// Points `slot`, which is an entity's, at another drawable or at none. What no slot points at
  /// may be evicted.
  void assign(std::shared_ptr<const Drawable>& slot, std::shared_ptr<const Drawable> drawable,
              Time now);

  /// Drops what has not been on show for a while.
  void expire(Time now);
  void forget(Checksum checksum);

  [[nodiscard]] bool is_decoding(Checksum checksum) const;
  [[nodiscard]] std::uint64_t bytes() const noexcept { return held_bytes_ + assets_.bytes(); }

  /// What goes with the levels. It is forgotten along with them.
  [[nodiscard]] AssetCache& assets() noexcept { return assets_; }

 private:
  struct Entry {
    std::shared_ptr<const Drawable> drawable;
    std::uint64_t bytes = 0;  ///< Remembered after eviction, to judge whether it would fit.
    std::size_t users = 0;
    Time last_used{};
    bool is_decoding = false;
    bool is_broken = false;
    bool has_lacked_room = false;  ///< Which has been said.
    bool is_first_picture = false;
    bool is_forgotten = false;  ///< It goes once no entity is left showing it.
  };

  void decode(const Root& root, const DrawableKey& key);
  void finish(const Root& root, const DrawableKey& key, Decoder::Outcome outcome, Time now);
  void make_room(std::uint64_t bytes);
  void evict(Entry& entry);
  [[nodiscard]] std::uint64_t room_for(const Entry& entry) const;
  [[nodiscard]] bool fits(const Entry& entry) const { return entry.bytes <= room_for(entry); }

  lan::Node& node_;
  Decoder decoder_;
  std::uint64_t budget_bytes_;
  Listener& listener_;
  AssetCache assets_;
  std::map<DrawableKey, Entry> entries_;
  std::deque<std::pair<Root, DrawableKey>> waiting_;  ///< The first is being decoded.
  std::uint64_t held_bytes_ = 0;
  std::uint64_t shown_bytes_ = 0;
};

}  // namespace repnet::client
