/* repnet's C API: Client and Publisher for engines and other languages.
 *
 * A function that can fail returns 0 or a repnet_status, and repnet_last_error() says why. Use each
 * client or publisher from one thread at a time. No structure here will ever change its layout:
 * later releases add functions, options and kinds of event instead.
 *
 * World axes are WGS 84 earth-centred metres. Model axes are metres with +Y up and +Z forward.
 * Matrices are 16 numbers, column by column. A checksum of 0 means none. */
#ifndef REPNET_H
#define REPNET_H

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum repnet_status {
  REPNET_OK = 0,
  REPNET_INVALID_ARGUMENT = 1,
  REPNET_NOT_FOUND = 2,
  REPNET_IO = 3,
  REPNET_MALFORMED = 4,
  REPNET_DIGEST_MISMATCH = 5,
  REPNET_UNSUPPORTED = 6,
  REPNET_LIMIT_EXCEEDED = 7,
  REPNET_CONFLICT = 8,
  REPNET_NETWORK = 9,
  REPNET_REFUSED = 10
};

/* "file: cause; remedy" of this thread's last failure, in UTF-8. Valid until its next. */
const char* repnet_last_error(void);
const char* repnet_version(void);

/* ---- Entities ---- */

typedef struct repnet_id {
  uint16_t site, application, entity;
} repnet_id;

typedef struct repnet_type {
  uint8_t kind, domain;
  uint16_t country;
  uint8_t category, subcategory, specific, extra;
} repnet_type;

/* An articulated-part record of DIS, or an ArticulatedParameterStruct of the RPR FOM. */
typedef struct repnet_record {
  uint32_t type; /* The part's class plus the metric: 4107 is the turret's azimuth. */
  float value;
  uint16_t attached_to;
  uint8_t change;
} repnet_record;

typedef struct repnet_channel {
  uint32_t number;
  float value;
} repnet_channel;

typedef struct repnet_entity {
  uint64_t checksum;
  double position[3];
  double orientation[3]; /* DIS's psi, theta and phi, in radians. */
  float velocity[3];
  float acceleration[3];
  float angular_velocity[3];
  uint32_t appearance;
  repnet_type type;
  repnet_id id;
  uint8_t force;
  uint8_t dead_reckoning; /* DIS's algorithm, 1 to 9. */
  char marking[12];
} repnet_entity;

/* An attached-part record of DIS: a store on a station. */
typedef struct repnet_attached {
  uint32_t station;
  repnet_type type;
  uint8_t detached; /* It has gone. */
} repnet_attached;

/* More of an entity's update. */
typedef struct repnet_extras {
  const repnet_attached* attached;
  size_t attached_count;
  repnet_type alternative_type; /* What other forces see. Zeros mean the real type. */
} repnet_extras;

/* Sets one field of an appearance word by name, as in "hatch" and "open", or "head_lights" and
 * "true". The names depend on the type's kind and domain, and the error lists them. */
int repnet_appearance_set(repnet_type type, const char* field, const char* value,
                          uint32_t* appearance);

/* Points `value` at the name of the field's value. That lasts as long as the library is loaded. */
int repnet_appearance_get(repnet_type type, const char* field, uint32_t appearance,
                          const char** value);

/* A Fire or a Detonation. */
typedef struct repnet_shot {
  double position[3];
  float velocity[3];
  repnet_type munition;
  repnet_id shooter, target, event;
  uint8_t result; /* Of a detonation. */
} repnet_shot;

/* ---- Models: one level of one state, decoded, with the switches and the livery that the entity
 * asks for. Any thread may read or release one. ---- */

typedef struct repnet_model repnet_model;

enum repnet_sensor { REPNET_VISUAL = 0, REPNET_INFRARED = 1 };

/* Pointers in these structures are valid until the model is released. */
typedef struct repnet_model_info {
  uint64_t checksum;
  const char* name;
  const char* state;
  const char* description; /* The whole description as JSON, with no closing zero. */
  size_t description_bytes;
  uint32_t level; /* 0 is the finest. With the checksum, state, sensor and configuration, it names
                     the model. */
  uint32_t primitives, textures, parts;
} repnet_model_info;

/* Triangles, anticlockwise from the front, that share a material and move together. */
typedef struct repnet_primitive {
  const float* positions; /* 3 a vertex. The other attributes may be null. */
  const float* normals;   /* 3 */
  const float* uvs;       /* 2; (0, 0) is the image's top left. */
  const float* colours;   /* 4; linear. */
  const uint32_t* indices;
  uint32_t vertex_count, index_count;
  int32_t part;    /* Which of the part transforms moves it; -1 for the hull. */
  int32_t texture; /* -1 for none. */
  float colour[4]; /* Linear. Multiply it by the vertex colour and the texture. */
  float emissive[3];
  float metallic, roughness;
  uint8_t alpha;          /* 0 opaque, 1 cut at one half, 2 blended. */
  uint8_t wrap_u, wrap_v; /* 0 repeat, 1 clamp, 2 mirror. */
  uint8_t two_sided;
} repnet_primitive;

typedef struct repnet_texture {
  const uint8_t* rgba; /* sRGB with straight alpha. The top row is first. Null with the option
                          "block-compression": see repnet_mip. */
  uint32_t width, height;
} repnet_texture;

enum repnet_texture_format {
  REPNET_FORMAT_RGBA = 0,
  REPNET_FORMAT_BC1 = 1, /* Opaque. These three come only with the option "block-compression". */
  REPNET_FORMAT_BC3 = 2,
  REPNET_FORMAT_BC5 = 3 /* The x and y of a normal. */
};

/* One level of an image's mipmap chain, as a GPU takes it. The top row is first. */
typedef struct repnet_mip {
  const uint8_t* data;
  size_t bytes;
  uint32_t width, height;
  uint32_t levels; /* In the whole chain. */
  uint32_t format;
} repnet_mip;

/* The rest of a primitive's material, in glTF's terms. A simple renderer needs none of it. */
typedef struct repnet_material {
  const char* name;
  float alpha_cutoff; /* For a primitive whose `alpha` is 1, in place of one half. */
  float emissive_strength, ior;
  float specular, specular_colour[3];
  float clearcoat, clearcoat_roughness;
  float sheen_colour[3], sheen_roughness;
  /* A renderer that draws transmission takes these two for the primitive's colour[3] and alpha. */
  float transmission, opacity;
  uint8_t alpha;
  uint8_t unlit;
  uint16_t maps; /* Bit k is set if it has a map of kind k. */
} repnet_material;

enum repnet_map_kind {
  REPNET_MAP_NORMAL = 0,
  REPNET_MAP_OCCLUSION = 1,
  REPNET_MAP_METALLIC_ROUGHNESS = 2,
  REPNET_MAP_EMISSIVE = 3, /* sRGB, as are the two colours below. The rest are linear. */
  REPNET_MAP_CLEARCOAT = 4,
  REPNET_MAP_CLEARCOAT_ROUGHNESS = 5,
  REPNET_MAP_CLEARCOAT_NORMAL = 6,
  REPNET_MAP_SHEEN_COLOUR = 7,
  REPNET_MAP_SHEEN_ROUGHNESS = 8,
  REPNET_MAP_TRANSMISSION = 9,
  REPNET_MAP_SPECULAR = 10,
  REPNET_MAP_SPECULAR_COLOUR = 11
};

/* An image other than the colour's. Its channels mean what they do in glTF. */
typedef struct repnet_map {
  repnet_texture image; /* Maps that share an image have the same `rgba`. */
  const float* uvs;     /* 2 for each of the primitive's vertices. */
  float transform[6];   /* Sample at (t[0] u + t[2] v + t[4], t[1] u + t[3] v + t[5]). */
  /* Multiplies the texels, in place of the material's own value. Metallic and roughness are the
   * first two. A normal map's scale, and the strength of occlusion, are the first. */
  float factor[3];
  uint8_t wrap_u, wrap_v;
} repnet_map;

typedef struct repnet_model_features {
  uint64_t configuration; /* 0 for the default look with its images whole. It differs when switches,
                             the livery or the size of the images do. */
  uint32_t bones, lights, stations;
} repnet_model_features;

/* The bones that move one vertex of a skin, and their shares in 255ths. */
typedef struct repnet_influence {
  uint8_t bones[4], weights[4];
} repnet_influence;

int repnet_model_describe(const repnet_model* model, repnet_model_info* info);
int repnet_model_primitive(const repnet_model* model, uint32_t index, repnet_primitive* primitive);
int repnet_model_texture(const repnet_model* model, uint32_t index, repnet_texture* texture);
int repnet_model_material(const repnet_model* model, uint32_t primitive, repnet_material* material);
/* REPNET_NOT_FOUND if the primitive has none of this kind, or the client declined maps. */
int repnet_model_map(const repnet_model* model, uint32_t primitive, int kind, repnet_map* map);
/* Level 0 is the image itself. */
int repnet_model_texture_mip(const repnet_model* model, uint32_t index, uint32_t level,
                             repnet_mip* mip);
int repnet_model_map_mip(const repnet_model* model, uint32_t primitive, int kind, uint32_t level,
                         repnet_mip* mip);
int repnet_model_describe_features(const repnet_model* model, repnet_model_features* features);

/* Points `influences` at one for each of the primitive's vertices, or at null if it is no skin. */
int repnet_model_influences(const repnet_model* model, uint32_t primitive,
                            const repnet_influence** influences);

/* For a renderer that does not skin on its GPU: writes 3 numbers for each vertex to `positions`,
 * and to `normals` unless that is null. `matrices` is from repnet_client_pose_bones(). */
int repnet_model_skin(const repnet_model* model, uint32_t primitive, const float* matrices,
                      size_t matrix_count, float* positions, float* normals);

void repnet_model_release(repnet_model* model);

/* ---- The image generator's side ---- */

typedef struct repnet_client repnet_client;

enum repnet_event_kind {
  REPNET_EVENT_OTHER = 0,       /* Ignore this, and any kind that you do not know. */
  REPNET_EVENT_ENTITY = 1,      /* entity, type, checksum: it is new, or has changed one of them. */
  REPNET_EVENT_REMOVED = 2,     /* entity */
  REPNET_EVENT_DRAWABLE = 3,    /* entity, checksum, level, stand_in: take its model again. */
  REPNET_EVENT_COMPLETE = 4,    /* checksum; type and stand_in if it ends a prefetch. */
  REPNET_EVENT_UNAVAILABLE = 5, /* checksum or type, message; type always for a prefetch. */
  REPNET_EVENT_FIRE = 6,        /* shot */
  REPNET_EVENT_DETONATION = 7,  /* shot */
  REPNET_EVENT_WARNING = 8,     /* message */
  REPNET_EVENT_REPLAY_ENDED = 9 /* message, if the file was cut short. */
};

typedef struct repnet_event {
  uint64_t checksum;
  const char* message; /* Never null. Valid until the next call of repnet_client_event(). */
  repnet_shot shot;
  int32_t kind;
  uint32_t level;
  repnet_type type;
  repnet_id entity;
  uint8_t stand_in;
} repnet_event;

typedef struct repnet_viewpoint {
  double position[3];
  double field_of_view_deg;
  double pixels;      /* Across that field of view. */
  double max_range_m; /* 0 for no limit. */
  int32_t sensor;
} repnet_viewpoint;

/* A light that is lit at this moment, in the entity's model axes. Draw it at any range. */
typedef struct repnet_light {
  float position[3], direction[3];
  float colour[3]; /* Linear. */
  float intensity_cd;
  float cone_deg; /* The whole angle in which it is seen: 360 is all round. */
  float size_m;
  uint8_t beam;   /* It lights what it points at. */
  uint8_t covert; /* Only night-vision devices see it. */
} repnet_light;

/* A store that is ready to draw. */
typedef struct repnet_store {
  repnet_model* model;  /* To be released by the caller. */
  float to_carrier[16]; /* From its own model axes to the entity's. */
  uint32_t station;
  repnet_type type;
  uint8_t stand_in;
} repnet_store;

/* `options` is null, or "NAME=VALUE" strings and then a null. The names are those of `repnet
 * watch`, as in {"interface=eth0", "cache=models", NULL}; docs/library.md lists them. */
int repnet_client_open(const char* const* options, repnet_client** client);
void repnet_client_close(repnet_client* client);

/* Brings the entities up to date, and returns how many events there are. It never waits. */
size_t repnet_client_poll(repnet_client* client);
/* Sleeps until there would be an event, or for this long. For programs with no frame loop. */
void repnet_client_wait(const repnet_client* client, double seconds);
int repnet_client_event(repnet_client* client, size_t index, repnet_event* event);

size_t repnet_client_entity_count(const repnet_client* client);
int repnet_client_entity(const repnet_client* client, size_t index, repnet_entity* entity);
/* The best model at hand, to be released by the caller. Null while there is none: draw a box. */
repnet_model* repnet_client_model(const repnet_client* client, repnet_id id, int sensor);
/* The entity's dead-reckoned place at this moment. */
int repnet_client_pose(const repnet_client* client, repnet_id id, double model_to_world[16]);
/* Writes a matrix for each of the model's parts, which takes it from rest to its place. */
int repnet_client_pose_parts(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count);

/* Writes a joint matrix for each of the model's bones. It takes a vertex from rest to its place, so
 * there is no inverse bind matrix to apply. */
int repnet_client_pose_bones(repnet_client* client, repnet_id id, const repnet_model* model,
                             float* matrices, size_t matrix_count);

/* Writes 2 numbers for each of the model's parts, to add to its UVs: tracks run so. */
int repnet_client_uv_offsets(const repnet_client* client, repnet_id id, const repnet_model* model,
                             float* offsets, size_t part_count);

/* For these two, `count` is the room on entry, and then the number written. The model's features
 * give the most that there can be. */
int repnet_client_lights(repnet_client* client, repnet_id id, const repnet_model* model,
                         repnet_light* lights, size_t* count);
int repnet_client_stores(repnet_client* client, repnet_id id, const repnet_model* model,
                         repnet_store* stores, size_t* count);

/* The type that the entity is drawn as: with the option "force", another force's guise. */
int repnet_client_shown_type(const repnet_client* client, repnet_id id, repnet_type* type);

int repnet_client_set_viewpoints(repnet_client* client, const repnet_viewpoint* viewpoints,
                                 size_t count);
/* Each call ends in one REPNET_EVENT_COMPLETE or REPNET_EVENT_UNAVAILABLE that has this type. */
int repnet_client_prefetch(repnet_client* client, repnet_type type);

/* With "use-dis=false", a program's own middleware adds, updates and removes the entities. A
 * checksum among the records is used if the entity has none. */
int repnet_client_report(repnet_client* client, const repnet_entity* entity,
                         const repnet_record* records, size_t record_count);
int repnet_client_report_with(repnet_client* client, const repnet_entity* entity,
                              const repnet_record* records, size_t record_count,
                              const repnet_extras* extras);
int repnet_client_remove(repnet_client* client, repnet_id id);

/* ---- The simulation host's side ---- */

typedef struct repnet_publisher repnet_publisher;

/* `options` is as for a client, with the names of `repnet host`. */
int repnet_publisher_open(const char* const* options, repnet_publisher** publisher);
void repnet_publisher_close(repnet_publisher* publisher);

/* Serves a .rep file from now on. Sets its checksum, and its first type unless `type` is null. */
int repnet_publisher_publish(repnet_publisher* publisher, const char* file, uint64_t* checksum,
                             repnet_type* type);
/* The same, but a file of over 32 MiB is read as it is sent, and must not be written to meanwhile.
 */
int repnet_publisher_stream(repnet_publisher* publisher, const char* file, uint64_t* checksum,
                            repnet_type* type);
int repnet_publisher_withdraw(repnet_publisher* publisher, uint64_t checksum);

/* The ID of our entity, or event, with this number (from 1). */
repnet_id repnet_publisher_id(const repnet_publisher* publisher, uint16_t number);

/* Call at each step of the simulation. It sends an Entity State only when one is due. */
int repnet_publisher_update(repnet_publisher* publisher, const repnet_entity* entity,
                            const repnet_record* parts, size_t part_count,
                            const repnet_channel* channels, size_t channel_count);
int repnet_publisher_update_with(repnet_publisher* publisher, const repnet_entity* entity,
                                 const repnet_record* parts, size_t part_count,
                                 const repnet_channel* channels, size_t channel_count,
                                 const repnet_extras* extras);
int repnet_publisher_remove(repnet_publisher* publisher, repnet_id id);
int repnet_publisher_fire(repnet_publisher* publisher, const repnet_shot* shot);
int repnet_publisher_detonate(repnet_publisher* publisher, const repnet_shot* shot);

/* For a host with its own middleware, in place of updates: the records to append to the entity's
 * parts. `count` is the room in `records` on entry, and then the number written: 3 more than the
 * channels. */
int repnet_publisher_records(repnet_publisher* publisher, repnet_id id, uint64_t checksum,
                             const repnet_channel* channels, size_t channel_count,
                             repnet_record* records, size_t* count);

/* 1 if the exercise manager's last order to the whole simulation was Stop/Freeze, and otherwise 0.
 */
int repnet_publisher_is_frozen(repnet_publisher* publisher);
/* The same, counting orders to this entity too. Call it at each step: an order to an entity that
 * has never been asked about is refused as "unable". */
int repnet_publisher_is_entity_frozen(repnet_publisher* publisher, repnet_id id);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#endif
