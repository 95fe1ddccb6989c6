#include "repnet/followed_fields.hpp"

namespace repnet {

std::vector<const appearance::Field*> followed_fields(const Description& description) {
  std::uint32_t read = description.postures.empty() ? 0 : appearance::posture_mask;
  const auto take = [&](const auto& items) {
    for (const auto& item : items) {
      for (const Condition& condition : item.when) read |= condition.mask;
    }
  };
  take(description.switches);
  take(description.liveries);
  take(description.lights);
  for (const Part& part : description.parts) {
    for (const Joint& joint : part.joints) take(joint.goals);
  }

  std::vector<const appearance::Field*> fields;
  for (const appearance::Field& field : appearance::fields_of(description.conditions_type())) {
    if ((field.mask & read) != 0) fields.push_back(&field);
    read &= ~field.mask;
  }
  return fields;
}

}  // namespace repnet
