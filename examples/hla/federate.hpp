#pragma once

// The little of an RTI that the examples need, by names in place of handles.
//
// The standard's headers use std::auto_ptr and lists of exceptions, which C++17 dropped, and
// repnet's need C++20. So only federate.cpp includes the former, and this header has neither.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace example {

using Bytes = std::vector<std::uint8_t>;
using Values = std::map<std::string, Bytes, std::less<>>;  ///< The same as repnet::rpr::Values.
using Names = std::vector<std::string>;

struct Callback {
  enum class Kind { discover, reflect, remove, provide, interaction };

  Kind kind;
  std::string name;  ///< Of the object instance, or of the interaction's class.
  Values values;
  Bytes tag;
};

/// Each function throws std::runtime_error if the RTI refuses. Names and paths are ASCII.
class Federate {
 public:
  /// Connects and joins. With `fom_modules`, it first creates the federation if nobody has.
  /// `settings` is the RTI's local settings designator, which says where to connect.
  Federate(const std::string& settings, const std::string& federation, const std::string& type,
           const Names& fom_modules);
  /// Resigns, which deletes our objects.
  ~Federate();

  void publish_objects(const std::string& object_class, const Names& attributes);
  void subscribe_to_objects(const std::string& object_class, const Names& attributes);
  void publish_interactions(const std::string& interaction_class, const Names& parameters);
  void subscribe_to_interactions(const std::string& interaction_class, const Names& parameters);

  /// Returns the name that the RTI has given it.
  std::string register_object(const std::string& object_class);
  void update(const std::string& object, const Values& attributes, const Bytes& tag);
  void send(const std::string& interaction_class, const Values& parameters, const Bytes& tag);
  /// Asks the object's owner for all that we subscribe to, unless the object has gone.
  void request_update(const std::string& object);

  /// Takes about this long, and returns the callbacks that came.
  std::vector<Callback> evoke(double seconds);

 private:
  class Ambassador;
  std::unique_ptr<Ambassador> ambassador_;
};

}  // namespace example
