#include "boundary.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

int repnet_appearance_set(repnet_type type, const char* field, const char* value,
                          uint32_t* appearance) {
  return repnet::c::guarded(std::tuple{field, value, appearance}, [&]() -> repnet::Result<> {
    REPNET_TRY(*appearance,
               repnet::appearance::with(*appearance, repnet::c::from_c(type), field, value));
    return {};
  });
}

int repnet_appearance_get(repnet_type type, const char* field, uint32_t appearance,
                          const char** value) {
  return repnet::c::guarded(std::tuple{field, value}, [&]() -> repnet::Result<> {
    const repnet::EntityType of = repnet::c::from_c(type);
    REPNET_CHECK(repnet::appearance::conditions_for(of, field));
    *value = repnet::appearance::find_field(of, field)->value_in(appearance).name.c_str();
    return {};
  });
}
