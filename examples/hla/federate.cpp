#include "federate.hpp"

#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTI1516.h>

#include <iostream>
#include <stdexcept>
#include <utility>

namespace example {
namespace {

namespace hla = rti1516e;

std::wstring wide(const std::string& text) {
  return {text.begin(), text.end()};
}

std::string narrow(const std::wstring& text) {
  return {text.begin(), text.end()};
}

hla::VariableLengthData to_data(const Bytes& bytes) {
  return {bytes.data(), bytes.size()};
}

Bytes to_bytes(const hla::VariableLengthData& data) {
  const auto* first = static_cast<const std::uint8_t*>(data.data());
  return {first, first + data.size()};
}

/// The RTI's exceptions are not std::exceptions.
template <class Call>
auto attempt(const std::string& what, Call call) {
  try {
    return call();
  } catch (const hla::Exception& refusal) {
    throw std::runtime_error{"the RTI could not " + what + ": " + narrow(refusal.what())};
  }
}

/// A class of objects or of interactions, with its attributes or parameters.
template <class Handle, class MemberHandle>
struct Class {
  using HandleValues = std::map<MemberHandle, hla::VariableLengthData>;

  Handle handle;
  std::map<std::string, MemberHandle> members;

  std::set<MemberHandle> member_handles() const {
    std::set<MemberHandle> handles;
    for (const auto& member : members) handles.insert(member.second);
    return handles;
  }

  HandleValues by_handle(const Values& values) const {
    HandleValues converted;
    for (const auto& value : values) converted[members.at(value.first)] = to_data(value.second);
    return converted;
  }

  Values by_name(const HandleValues& values) const {
    Values converted;
    for (const auto& member : members) {
      const auto found = values.find(member.second);
      if (found != values.end()) converted[member.first] = to_bytes(found->second);
    }
    return converted;
  }
};
using ObjectClass = Class<hla::ObjectClassHandle, hla::AttributeHandle>;
using InteractionClass = Class<hla::InteractionClassHandle, hla::ParameterHandle>;

}  // namespace

/// It only queues the callbacks, since an RTI may refuse calls that are made from inside one. We
/// are not time-constrained, so all come in receive order, though some may carry a logical time.
class Federate::Ambassador : public hla::NullFederateAmbassador {
 public:
  struct Object {
    hla::ObjectInstanceHandle handle;
    const ObjectClass* of;
  };

  const ObjectClass& add_object_class(const std::string& name, const Names& attributes) {
    const hla::ObjectClassHandle handle = rti->getObjectClassHandle(wide(name));
    ObjectClass& added = object_classes[handle];
    added.handle = handle;
    for (const std::string& attribute : attributes)
      added.members[attribute] = rti->getAttributeHandle(handle, wide(attribute));
    return added;
  }

  const InteractionClass& add_interaction_class(const std::string& name, const Names& parameters) {
    InteractionClass& added = interaction_classes[name];
    added.handle = rti->getInteractionClassHandle(wide(name));
    for (const std::string& parameter : parameters)
      added.members[parameter] = rti->getParameterHandle(added.handle, wide(parameter));
    return added;
  }

  void add_object(const std::string& name, hla::ObjectInstanceHandle object,
                  hla::ObjectClassHandle of) {
    objects[name] = {object, &object_classes.at(of)};
    names_[object] = name;
  }

  std::unique_ptr<hla::RTIambassador> rti{
      hla::RTIambassadorFactory{}.createRTIambassador().release()};
  std::map<hla::ObjectClassHandle, ObjectClass> object_classes;
  std::map<std::string, InteractionClass> interaction_classes;
  std::map<std::string, Object> objects;
  std::vector<Callback> queue;
  std::string lost;  ///< Why, if the connection has been.

 private:
  void connectionLost(const std::wstring& fault) noexcept override {
    lost = "the connection to the RTI was lost: " + narrow(fault);
  }

  void discoverObjectInstance(hla::ObjectInstanceHandle object, hla::ObjectClassHandle of,
                              const std::wstring& name) noexcept override {
    add_object(narrow(name), object, of);
    queue.push_back({Callback::Kind::discover, narrow(name), {}, {}});
  }

  void discoverObjectInstance(hla::ObjectInstanceHandle object, hla::ObjectClassHandle of,
                              const std::wstring& name, hla::FederateHandle) noexcept override {
    discoverObjectInstance(object, of, name);
  }

  void reflectAttributeValues(hla::ObjectInstanceHandle object,
                              const hla::AttributeHandleValueMap& values,
                              const hla::VariableLengthData& tag, hla::OrderType,
                              hla::TransportationType,
                              hla::SupplementalReflectInfo) noexcept override {
    const std::string& name = names_.at(object);
    queue.push_back(
        {Callback::Kind::reflect, name, objects.at(name).of->by_name(values), to_bytes(tag)});
  }

  void reflectAttributeValues(hla::ObjectInstanceHandle object,
                              const hla::AttributeHandleValueMap& values,
                              const hla::VariableLengthData& tag, hla::OrderType order,
                              hla::TransportationType transport, const hla::LogicalTime&,
                              hla::OrderType, hla::SupplementalReflectInfo info) noexcept override {
    reflectAttributeValues(object, values, tag, order, transport, info);
  }

  void removeObjectInstance(hla::ObjectInstanceHandle object, const hla::VariableLengthData&,
                            hla::OrderType, hla::SupplementalRemoveInfo) noexcept override {
    queue.push_back({Callback::Kind::remove, names_.at(object), {}, {}});
    objects.erase(names_.at(object));
    names_.erase(object);
  }

  void removeObjectInstance(hla::ObjectInstanceHandle object, const hla::VariableLengthData& tag,
                            hla::OrderType order, const hla::LogicalTime&, hla::OrderType,
                            hla::SupplementalRemoveInfo info) noexcept override {
    removeObjectInstance(object, tag, order, info);
  }

  void provideAttributeValueUpdate(hla::ObjectInstanceHandle object, const hla::AttributeHandleSet&,
                                   const hla::VariableLengthData&) noexcept override {
    queue.push_back({Callback::Kind::provide, names_.at(object), {}, {}});
  }

  void receiveInteraction(hla::InteractionClassHandle of,
                          const hla::ParameterHandleValueMap& values,
                          const hla::VariableLengthData& tag, hla::OrderType,
                          hla::TransportationType, hla::SupplementalReceiveInfo) noexcept override {
    for (const auto& known : interaction_classes) {
      if (known.second.handle != of) continue;
      queue.push_back(
          {Callback::Kind::interaction, known.first, known.second.by_name(values), to_bytes(tag)});
    }
  }

  void receiveInteraction(hla::InteractionClassHandle of,
                          const hla::ParameterHandleValueMap& values,
                          const hla::VariableLengthData& tag, hla::OrderType order,
                          hla::TransportationType transport, const hla::LogicalTime&,
                          hla::OrderType, hla::SupplementalReceiveInfo info) noexcept override {
    receiveInteraction(of, values, tag, order, transport, info);
  }

  std::map<hla::ObjectInstanceHandle, std::string> names_;
};

Federate::Federate(const std::string& settings, const std::string& federation,
                   const std::string& type, const Names& fom_modules) {
  attempt("connect to " + settings, [&] {
    ambassador_ = std::make_unique<Ambassador>();
    ambassador_->rti->connect(*ambassador_, hla::HLA_EVOKED, wide(settings));
  });
  attempt("create " + federation, [&] {
    std::vector<std::wstring> modules;
    for (const std::string& module : fom_modules) modules.push_back(wide(module));
    try {
      if (!modules.empty()) ambassador_->rti->createFederationExecution(wide(federation), modules);
    } catch (const hla::FederationExecutionAlreadyExists&) {
      // Another host came first.
    }
  });
  attempt("join " + federation,
          [&] { ambassador_->rti->joinFederationExecution(wide(type), wide(federation)); });
}

Federate::~Federate() {
  try {
    ambassador_->rti->resignFederationExecution(hla::CANCEL_THEN_DELETE_THEN_DIVEST);
    ambassador_->rti->disconnect();
  } catch (const hla::Exception& refusal) {
    std::cerr << "the RTI could not resign: " << narrow(refusal.what()) << '\n';
  }
}

void Federate::publish_objects(const std::string& object_class, const Names& attributes) {
  attempt("publish " + object_class, [&] {
    const ObjectClass& added = ambassador_->add_object_class(object_class, attributes);
    ambassador_->rti->publishObjectClassAttributes(added.handle, added.member_handles());
  });
}

void Federate::subscribe_to_objects(const std::string& object_class, const Names& attributes) {
  attempt("subscribe to " + object_class, [&] {
    const ObjectClass& added = ambassador_->add_object_class(object_class, attributes);
    ambassador_->rti->subscribeObjectClassAttributes(added.handle, added.member_handles());
  });
}

void Federate::publish_interactions(const std::string& interaction_class, const Names& parameters) {
  attempt("publish " + interaction_class, [&] {
    ambassador_->rti->publishInteractionClass(
        ambassador_->add_interaction_class(interaction_class, parameters).handle);
  });
}

void Federate::subscribe_to_interactions(const std::string& interaction_class,
                                         const Names& parameters) {
  attempt("subscribe to " + interaction_class, [&] {
    ambassador_->rti->subscribeInteractionClass(
        ambassador_->add_interaction_class(interaction_class, parameters).handle);
  });
}

std::string Federate::register_object(const std::string& object_class) {
  return attempt("register an object", [&] {
    hla::RTIambassador& rti = *ambassador_->rti;
    const hla::ObjectClassHandle of = rti.getObjectClassHandle(wide(object_class));
    const hla::ObjectInstanceHandle object = rti.registerObjectInstance(of);
    std::string name = narrow(rti.getObjectInstanceName(object));
    ambassador_->add_object(name, object, of);
    return name;
  });
}

void Federate::update(const std::string& object, const Values& attributes, const Bytes& tag) {
  const Ambassador::Object& known = ambassador_->objects.at(object);
  attempt("update " + object, [&] {
    ambassador_->rti->updateAttributeValues(known.handle, known.of->by_handle(attributes),
                                            to_data(tag));
  });
}

void Federate::send(const std::string& interaction_class, const Values& parameters,
                    const Bytes& tag) {
  const InteractionClass& known = ambassador_->interaction_classes.at(interaction_class);
  attempt("send " + interaction_class, [&] {
    ambassador_->rti->sendInteraction(known.handle, known.by_handle(parameters), to_data(tag));
  });
}

void Federate::request_update(const std::string& object) {
  const auto found = ambassador_->objects.find(object);
  if (found == ambassador_->objects.end()) return;
  attempt("ask for " + object, [&] {
    try {
      ambassador_->rti->requestAttributeValueUpdate(found->second.handle,
                                                    found->second.of->member_handles(), {});
    } catch (const hla::ObjectInstanceNotKnown&) {
      // Its removal is on its way to us.
    }
  });
}

std::vector<Callback> Federate::evoke(double seconds) {
  attempt("deliver callbacks", [&] { ambassador_->rti->evokeMultipleCallbacks(seconds, seconds); });
  if (!ambassador_->lost.empty()) throw std::runtime_error{ambassador_->lost};
  return std::exchange(ambassador_->queue, {});
}

}  // namespace example
