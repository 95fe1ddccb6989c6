#pragma once

#include <deque>
#include <functional>

#include "repnet/lan/receiver.hpp"

namespace repnet::lan {

/// Objects that arrived whole just before we knew that we wanted them. Without it, the slowest of
/// a group of clients would ask for everything a second time. Nothing here has been checked yet.
class Overheard {
 public:
  /// Drops the oldest objects to stay small.
  void keep(Arrival arrival, Time now);
  void expire(Time now);

  [[nodiscard]] bool contains(const ObjectId& id) const;

  /// Removes and returns the oldest object whose ID `wanted` accepts.
  [[nodiscard]] std::optional<Arrival> take(const std::function<bool(const ObjectId&)>& wanted);

  [[nodiscard]] bool empty() const noexcept { return objects_.empty(); }

 private:
  struct Object : Arrival {
    Time time{};
  };

  void drop_oldest();

  std::deque<Object> objects_;
  std::size_t bytes_ = 0;
};

}  // namespace repnet::lan
