#include "publisher/freeze_state.hpp"

#include <utility>

namespace repnet::publisher {

void FreezeState::obey(Control control) {
  constexpr std::size_t max_unpolled = 64;
  const std::lock_guard lock{mutex_};
  if (unpolled_.size() == max_unpolled) unpolled_.erase(unpolled_.begin());
  unpolled_.push_back(control);
  is_frozen_ = control == Control::freeze;
  for (auto& [id, frozen] : entities_) frozen = is_frozen_;
}

bool FreezeState::obey(const dis::EntityId& entity, Control control) {
  const std::lock_guard lock{mutex_};
  const auto known = entities_.find(entity);
  if (known != entities_.end()) known->second = control == Control::freeze;
  return known != entities_.end();
}

std::vector<Control> FreezeState::poll() {
  const std::lock_guard lock{mutex_};
  return std::exchange(unpolled_, {});
}

bool FreezeState::is_frozen(const dis::EntityId& entity) {
  const std::lock_guard lock{mutex_};
  return entities_.try_emplace(entity, is_frozen_).first->second;
}

void FreezeState::forget(const dis::EntityId& entity) {
  const std::lock_guard lock{mutex_};
  entities_.erase(entity);
}

}  // namespace repnet::publisher
