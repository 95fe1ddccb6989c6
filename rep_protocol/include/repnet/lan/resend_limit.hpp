#pragma once

#include <map>

#include "repnet/lan/message.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

/// Backs off from a program that keeps asking for an object that it has just been sent.
///
/// One that has received any of the object asks for repairs instead, so to this one nothing
/// arrives. A few sendings are free. After those, the wait for each is twice the last.
class ResendLimit {
 public:
  struct Verdict {
    bool may_send = true;
    bool is_suspect = false;  ///< It has been sent twice in vain.
    bool warns = false;
  };

  /// `wire_time` is how long the object takes to send.
  [[nodiscard]] Verdict admit(const Endpoint& asker, const ObjectId& id, Duration wire_time,
                              Time now);

 private:
  struct Sendings {
    int count = 0;
    Time next_allowed = long_ago;
  };

  std::map<std::pair<Endpoint, ObjectId>, Sendings> sendings_;
  Time next_sweep_ = long_ago;
  Time next_warning_ = long_ago;
};

}  // namespace repnet::lan
