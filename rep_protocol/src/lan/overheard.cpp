#include "repnet/lan/overheard.hpp"

#include <algorithm>

namespace repnet::lan {
namespace {

constexpr std::size_t max_bytes = 32 << 20;
constexpr std::size_t max_objects = 1024;
constexpr Duration lifetime = std::chrono::seconds{5};

}  // namespace

void Overheard::keep(Arrival arrival, Time now) {
  bytes_ += arrival.id.size;
  objects_.push_back({std::move(arrival), now});
  while (bytes_ > max_bytes || objects_.size() > max_objects) drop_oldest();
}

void Overheard::expire(Time now) {
  while (!objects_.empty() && now - objects_.front().time >= lifetime) drop_oldest();
}

bool Overheard::contains(const ObjectId& id) const {
  return std::ranges::find(objects_, id, &Object::id) != objects_.end();
}

std::optional<Arrival> Overheard::take(const std::function<bool(const ObjectId&)>& wanted) {
  const auto found = std::ranges::find_if(objects_, wanted, &Object::id);
  if (found == objects_.end()) return std::nullopt;
  Arrival taken = std::move(*found);
  objects_.erase(found);
  bytes_ -= taken.id.size;
  return taken;
}

void Overheard::drop_oldest() {
  bytes_ -= objects_.front().id.size;
  objects_.pop_front();
}

}  // namespace repnet::lan
