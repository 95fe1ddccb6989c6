#pragma once

#include <mutex>
#include <unordered_map>

#include "repnet/publisher.hpp"

namespace repnet::publisher {

/// What an exercise manager has ordered, of a simulation and of its entities. Safe from any thread.
class FreezeState {
 public:
  /// An order to the whole simulation, which overrides those to its entities.
  void obey(Control control);
  /// False if the program has never asked about the entity, and so would not learn of the order.
  bool obey(const dis::EntityId& entity, Control control);

  /// The orders to the whole simulation since the last call.
  [[nodiscard]] std::vector<Control> poll();
  [[nodiscard]] bool is_frozen(const dis::EntityId& entity);
  void forget(const dis::EntityId& entity);

 private:
  std::mutex mutex_;
  std::vector<Control> unpolled_;
  bool is_frozen_ = false;
  std::unordered_map<dis::EntityId, bool> entities_;
};

}  // namespace repnet::publisher
