/* repnet's C API for programs with their own middleware: HLA with the RPR FOM 2.0, or any other.
 * It needs no RTI's header, and follows the rules at the top of repnet.h. Open the client or the
 * publisher with "use-dis=false". A time is by repnet_now(), and 0 means the time of the call. */
#ifndef REPNET_HLA_H
#define REPNET_HLA_H

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

#include "repnet.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Any middleware ---- */

/* As repnet_client_report_with(), and says when the motion held and when the parts' values did.
 * Keep each time while its values stay the same, or a report of something else sets the entity
 * back. `extras` may be null. */
int repnet_client_report_at(repnet_client* client, const repnet_entity* entity,
                            const repnet_record* records, size_t record_count,
                            const repnet_extras* extras, double motion_time, double parts_time);

/* Each becomes an event, with its effects and its sound. */
int repnet_client_report_fire(repnet_client* client, const repnet_shot* shot);
int repnet_client_report_detonation(repnet_client* client, const repnet_shot* shot);

/* ---- The FOM's names, which last as long as the library is loaded ---- */

#define REPNET_HLA_WEAPON_FIRE "HLAinteractionRoot.WeaponFire"
#define REPNET_HLA_MUNITION_DETONATION "HLAinteractionRoot.MunitionDetonation"

/* PhysicalEntity and every class below it, and then null. An image generator subscribes to all. */
const char* repnet_hla_object_class(size_t index);
/* The one of those in which a host registers an entity of this type. */
const char* repnet_hla_class_of(repnet_type type);
/* The attributes or parameters that repnet uses of any of these classes, and then null. */
const char* repnet_hla_member(const char* fom_class, size_t index);

/* ---- Values and tags ---- */

/* An attribute or a parameter, as the RTI carries it. */
typedef struct repnet_hla_value {
  const char* name;
  const uint8_t* data;
  size_t bytes;
} repnet_hla_value;

/* Values to send. The caller releases them, even if there are none. */
typedef struct repnet_hla_values {
  const repnet_hla_value* values;
  size_t count;
  void* owner;
} repnet_hla_values;

void repnet_hla_values_release(repnet_hla_values* values);

enum { REPNET_HLA_TAG_BYTES = 8 };

/* The user-supplied tag for what is sent now. Its stamp should be `absolute` only in a federation
 * whose clocks agree with UTC. It has no closing zero. */
int repnet_hla_tag(int absolute, uint8_t tag[REPNET_HLA_TAG_BYTES]);
/* For such a federation: when the values with this tag held. It is the time of the call unless the
 * tag has an absolute stamp. */
double repnet_hla_time_of(const uint8_t* tag, size_t tag_bytes);

/* ---- The image generator's side. An object is known by the RTI's name for it. ---- */

/* Merges a reflection into what is known of the object, which becomes an entity once its type, its
 * ID and its Spatial have come. If it fails for a bad value, the others have still been taken. */
int repnet_hla_reflect(repnet_client* client, const char* object,
                       const repnet_hla_value* attributes, size_t count, const uint8_t* tag,
                       size_t tag_bytes, double time);
int repnet_hla_remove(repnet_client* client, const char* object);
/* REPNET_NOT_FOUND until the object has become an entity. Ask its owner again if that lasts. */
int repnet_hla_object_id(const repnet_client* client, const char* object, repnet_id* id);
/* Takes either of the two interactions above. */
int repnet_hla_receive(repnet_client* client, const char* interaction_class,
                       const repnet_hla_value* parameters, size_t count);

/* ---- The simulation host's side ---- */

/* In place of repnet_publisher_update_with(), at each step: the attributes to send now, which at
 * most steps are none. Set `all` to answer provideAttributeValueUpdate. `extras` may be null. */
int repnet_hla_attributes(repnet_publisher* publisher, const repnet_entity* entity,
                          const repnet_record* parts, size_t part_count,
                          const repnet_channel* channels, size_t channel_count,
                          const repnet_extras* extras, int all, repnet_hla_values* attributes);

/* The parameters of the two interactions. Objects' names take the place of the shot's IDs, of which
 * only the event's number is used. A null name means none. */
int repnet_hla_fire(const repnet_shot* shot, const char* shooter, const char* target,
                    repnet_hla_values* parameters);
int repnet_hla_detonation(const repnet_shot* shot, const char* shooter, const char* target,
                          repnet_hla_values* parameters);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#endif
