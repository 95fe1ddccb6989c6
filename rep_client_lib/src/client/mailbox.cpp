#include "client/mailbox.hpp"

#include <utility>

namespace repnet::client {

void Mailbox::note_change(EntityRecord& record) {
  if (!std::exchange(record.is_changed, true)) changed_.push_back(&record);
}

void Mailbox::note_removal(EntityRecord& record) {
  if (record.is_changed) std::erase(changed_, &record);
  if (!record.is_loaded()) removals_.push_back({record.entity.id, record.delivery, record.place});
}

void Mailbox::dispatch(const ClientStatus& status) {
  {
    const std::lock_guard lock{mutex_};
    for (const Removal& removal : removals_) {
      waiting_.removed.push_back(removal.id);
      if (removal.delivery == waiting_number_) waiting_.cancelled[removal.place] = true;
    }
    for (EntityRecord* record : changed_) copy_change(*record);
    std::ranges::move(events_, std::back_inserter(waiting_.events));
    waiting_.status = status;
    waiting_.has_status = true;
    backlog_ = waiting_.events.size();
  }
  if (!events_.empty()) has_events_.notify_all();
  events_.clear();
  changed_.clear();
  removals_.clear();
}

void Mailbox::copy_change(EntityRecord& record) {
  record.is_changed = false;
  if (record.is_loaded()) {
    waiting_.loaded.insert_or_assign(record.entity.id, record.entity);
    return;
  }
  if (std::exchange(record.delivery, waiting_number_) != waiting_number_) {
    record.place = waiting_.change_count++;
    if (waiting_.changes.size() < waiting_.change_count) waiting_.changes.emplace_back();
    waiting_.cancelled.push_back(false);
  }
  waiting_.changes[record.place] = record.entity;
}

std::span<const Event> Mailbox::collect() {
  taken_.events.clear();
  for (const dis::EntityId& id : unloaded_) loaded_.erase(id);
  unloaded_.clear();
  {
    // If the network thread is in here, its news can wait for the next frame.
    const std::unique_lock lock{mutex_, std::try_to_lock};
    if (!lock) return {};
    std::swap(taken_, waiting_);
    ++waiting_number_;
  }

  for (const dis::EntityId& id : taken_.removed) apply_removal(id);
  for (std::size_t i = 0; i < taken_.change_count; ++i) {
    Entity& change = taken_.changes[i];
    if (!taken_.cancelled[i]) {
      const auto [place, is_new] = places_.try_emplace(change.id, entities_.size());
      if (is_new) entities_.emplace_back();
      std::swap(entities_[place->second], change);
    }
    change.drawable.reset();
    change.infrared.reset();
    change.stores.clear();
  }
  for (auto& [id, change] : taken_.loaded) {
    if (const auto found = loaded_.find(id); found != loaded_.end())
      found->second = std::move(change);
  }
  taken_.loaded.clear();
  if (std::exchange(taken_.has_status, false)) std::swap(status_, taken_.status);
  taken_.removed.clear();
  taken_.cancelled.clear();
  taken_.change_count = 0;
  return taken_.events;
}

void Mailbox::apply_removal(const dis::EntityId& id) {
  const auto found = places_.find(id);
  if (found == places_.end()) return;
  places_.at(entities_.back().id) = found->second;
  std::swap(entities_[found->second], entities_.back());
  entities_.pop_back();
  places_.erase(found);
}

void Mailbox::wait(Duration timeout) const {
  std::unique_lock lock{mutex_};
  has_events_.wait_for(lock, timeout, [this] { return !waiting_.events.empty(); });
}

const Entity* Mailbox::find(const dis::EntityId& id) const noexcept {
  if (const auto loaded = loaded_.find(id); loaded != loaded_.end()) return &loaded->second;
  const auto found = places_.find(id);
  return found == places_.end() ? nullptr : &entities_[found->second];
}

// DIS keeps this site and application for "all". Numbers go round, so that news of a model that has
// been removed is not taken for its successor's.
std::optional<dis::EntityId> Mailbox::unused_load_id() {
  constexpr std::uint16_t highest_number = 0xFFFD;
  if (loaded_.size() >= highest_number) return std::nullopt;
  while (true) {
    last_load_number_ = static_cast<std::uint16_t>(last_load_number_ % highest_number + 1);
    const dis::EntityId id{dis::EntityId::all, dis::EntityId::all, last_load_number_};
    if (!loaded_.contains(id)) return id;
  }
}

bool Mailbox::remove_loaded(const dis::EntityId& id) {
  if (!loaded_.contains(id)) return false;
  unloaded_.push_back(id);
  return true;
}

}  // namespace repnet::client
