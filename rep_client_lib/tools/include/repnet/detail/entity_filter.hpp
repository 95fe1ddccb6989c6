#pragma once

#include <string>
#include <vector>

#include "repnet/dis/pdu.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// Picks entities by their ID, type and marking. An entity must fit one pattern of each sort that
/// has been given. In a pattern, * stands for any number, or for the rest of a marking.
class EntityFilter {
 public:
  /// "1:20:7"
  Result<> add_entity(std::string_view pattern);
  /// "1:20", which is the same as the entity "1:20:*".
  Result<> add_application(std::string_view pattern);
  /// "1.1.222.1.2.1.0", "1.1.*.1.*". Numbers that are left off the end may be anything.
  Result<> add_type(std::string_view pattern);
  void add_type(const EntityType& type);
  /// "A11", "A1*". Case, and spaces at either end, do not count.
  Result<> add_marking(std::string_view pattern);

  [[nodiscard]] bool empty() const noexcept {
    return ids_.empty() && types_.empty() && markings_.empty();
  }
  [[nodiscard]] bool picks(const dis::EntityState& entity) const;

  /// Some fields of a record that has been packed into one number.
  struct Fields {
    std::uint64_t mask = 0;
    std::uint64_t value = 0;
  };

 private:
  std::vector<Fields> ids_;
  std::vector<Fields> types_;
  std::vector<std::string> markings_;  ///< In lower case.
};

}  // namespace repnet
