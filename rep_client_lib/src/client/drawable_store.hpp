#pragma once

#include <list>

#include "client/footprint.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::client {

/// Holds decoded drawables, and counts their memory.
///
/// One that no entity shows stays until its room is needed. An evicted one is retired: it still
/// counts until the frame thread has let go of it, and is then freed on a worker, since giving back
/// hundreds of megabytes would cost a frame. What a program keeps for longer is its own affair.
class DrawableStore {
 public:
  explicit DrawableStore(lan::Node& node) : node_{node} {}

  /// Null unless it is held.
  [[nodiscard]] std::shared_ptr<const Drawable> find(const DrawableKey& key) const;
  [[nodiscard]] bool is_shown(const DrawableKey& key) const;
  void insert(Drawable drawable, Footprint footprint, Time now);

  /// Points `slot`, which is an entity's, at another drawable or at none.
  void assign(std::shared_ptr<const Drawable>& slot, std::shared_ptr<const Drawable> drawable,
              Time now);

  /// Evicts what is not on show, oldest first, until all would be within `max_bytes` with this.
  void evict_for(const Footprint& footprint, std::uint64_t max_bytes, Time now);
  /// Evicts what has not been on show for a while, or has been forgotten.
  void expire(Time now);
  void forget(Checksum checksum);
  /// Frees what has been retired and can now go.
  void release(Time now);

  [[nodiscard]] const MemoryTally& shown() const noexcept { return shown_; }
  /// With what is retired.
  [[nodiscard]] const MemoryTally& resident() const noexcept { return resident_; }
  [[nodiscard]] bool is_retiring() const noexcept { return !retired_.empty() || freeing_ > 0; }

 private:
  struct Entry {
    std::shared_ptr<const Drawable> drawable;
    Footprint footprint;
    std::size_t users = 0;
    Time last_used{};
    bool is_forgotten = false;  ///< It goes once no entity is left showing it.
  };
  using Entries = std::map<DrawableKey, Entry>;

  Entries::iterator evict(Entries::iterator entry);

  lan::Node& node_;
  Entries entries_;
  std::list<Entry> retired_;
  std::size_t freeing_ = 0;
  MemoryTally shown_;
  MemoryTally held_;
  MemoryTally resident_;
};

}  // namespace repnet::client
