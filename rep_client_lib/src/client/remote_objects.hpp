#pragma once

#include <unordered_map>

#include "repnet/entity.hpp"
#include "repnet/limits.hpp"
#include "repnet/rpr/interactions.hpp"

namespace repnet::client {

/// The object instances that an RTI reflects, each merged from its partial updates into a report.
///
/// An object becomes an entity once its type, its ID and its Spatial have all come. Its motion and
/// its parts each keep the time of the update that last changed them. If several objects have one
/// ID, as when a host restarts before the RTI has missed it, the newest is the entity.
class RemoteObjects {
 public:
  /// What the entity table must be told, in this order.
  struct Changes {
    std::optional<dis::EntityId> removed;
    std::vector<EntityReport> reports;
    Result<> outcome;  ///< The first fault. All that had none has been taken.
  };

  RemoteObjects(const dis::Numbering& numbering, const Limits& limits)
      : numbering_{numbering}, limits_{limits} {}

  [[nodiscard]] Changes reflect(const std::string& name, const rpr::Values& attributes,
                                ByteView tag, Time valid);
  [[nodiscard]] Changes remove(const std::string& name);

  /// Nothing until the object has become an entity.
  [[nodiscard]] std::optional<dis::EntityId> id_of(const std::string& name) const;

  /// The event, with IDs for its names. An unknown object has the ID 0:0:0, which means none.
  template <class Kind>
  [[nodiscard]] Kind with_ids(const rpr::Interaction<Kind>& interaction) const {
    Kind event = interaction.event;
    set_ids(event.shot, interaction.names);
    return event;
  }

 private:
  struct Stamp {
    std::uint32_t value = 0;
    Time taken;
  };

  struct Object {
    EntityReport report{.force = 0};  ///< But for its ID, type, appearance and motion.
    std::optional<dis::EntityId> id;
    std::optional<EntityType> type;
    std::optional<rpr::Spatial> spatial;
    rpr::AppearanceAttributes appearance;
    rpr::ParameterArray parameters;
    std::map<std::string, Stamp> stamps;  ///< Of each attribute's value.
    std::optional<dis::EntityId> claimed;

    [[nodiscard]] bool is_late(const std::string& attribute, std::uint32_t stamp, Time valid);
    Result<> take(std::string_view attribute, ByteView value, const dis::Numbering& numbering,
                  Time valid);
    Result<> take_parameters(ByteView value, const dis::Numbering& numbering, Time valid);
    Result<> take_spatial(ByteView value, Time valid);
    /// @pre It has a type, an ID and a Spatial.
    [[nodiscard]] EntityReport whole_report() const;
  };

  void claim(const std::string& name, Object& object, Changes& changes);
  void release(const std::string& name, Object& object, Changes& changes);
  void set_ids(dis::Shot& shot, const rpr::ShotNames& names) const;

  dis::Numbering numbering_;
  Limits limits_;
  std::unordered_map<std::string, Object> objects_;
  std::unordered_map<dis::EntityId, std::vector<std::string>> claimants_;  ///< Newest last.
};

}  // namespace repnet::client
