#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <unordered_map>

#include "client/entity_record.hpp"
#include "repnet/client.hpp"

namespace repnet::client {

/// The one place where the network thread and the frame thread meet. Each has a side of its own,
/// and whole deliveries are swapped between them, so the lock is held briefly and memory is reused.
class Mailbox {
 public:
  // The network thread's side.

  void add(Event event) { events_.push_back(std::move(event)); }
  /// Many changes to one entity between two polls cost one copy.
  void note_change(EntityRecord& record);
  /// Call before `record` is destroyed.
  void note_removal(EntityRecord& record);
  /// Hands over all that has been added and noted.
  void dispatch(const ClientStatus& status);
  /// Events that the frame thread has yet to take.
  [[nodiscard]] std::size_t backlog() const noexcept { return backlog_ + events_.size(); }

  // The frame thread's side.

  /// Growing the table moves every entity, which with thousands takes a fifth of a frame.
  void reserve(std::size_t entities) {
    entities_.reserve(entities);
    places_.reserve(entities);
  }
  std::span<const Event> collect();
  void wait(Duration timeout) const;
  [[nodiscard]] std::span<const Entity> entities() const noexcept { return entities_; }
  [[nodiscard]] const Entity* find(const dis::EntityId& id) const noexcept;
  [[nodiscard]] const ClientStatus& status() const noexcept { return status_; }

  /// An ID for a loaded model, unless all are in use.
  [[nodiscard]] std::optional<dis::EntityId> unused_load_id();
  /// find() gives it from now on, and its changes are taken.
  void add_loaded(Entity entity) { loaded_.emplace(entity.id, std::move(entity)); }
  /// False if there is no such model. It goes at the next collect().
  bool remove_loaded(const dis::EntityId& id);

 private:
  struct Delivery {
    std::vector<Event> events;
    std::vector<dis::EntityId> removed;  ///< Applied before the changes.
    std::vector<Entity> changes;         ///< Only the first `change_count`; the rest are spare.
    std::vector<bool> cancelled;         ///< Changes to entities that have since gone.
    std::size_t change_count = 0;
    std::map<dis::EntityId, Entity> loaded;  ///< Changes to loaded models.
    ClientStatus status;
    bool has_status = false;
  };
  struct Removal {
    dis::EntityId id;
    std::uint64_t delivery;
    std::size_t place;
  };

  void copy_change(EntityRecord& record);
  void apply_removal(const dis::EntityId& id);

  std::vector<Event> events_;
  std::vector<EntityRecord*> changed_;
  std::vector<Removal> removals_;
  std::size_t backlog_ = 0;

  mutable std::mutex mutex_;
  mutable std::condition_variable has_events_;
  Delivery waiting_;
  std::uint64_t waiting_number_ = 1;

  Delivery taken_;
  std::vector<Entity> entities_;
  std::unordered_map<dis::EntityId, std::size_t> places_;
  ClientStatus status_;
  std::map<dis::EntityId, Entity> loaded_;
  std::vector<dis::EntityId> unloaded_;
  std::uint16_t last_load_number_ = 0;
};

}  // namespace repnet::client
