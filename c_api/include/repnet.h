/* repnet's C API: Client and Publisher for engines and other languages.
 *
 * A function that can fail returns 0 or a repnet_status, and repnet_last_error() says why. Use each
 * client or publisher from one thread at a time. No structure here will ever change its layout:
 * later releases add functions, options and kinds of event instead.
 *
 * World axes are WGS 84 earth-centred metres. Model axes are metres with +Y up and +Z forward.
 * Matrices are 16 numbers, column by column. A checksum of 0 means none. Text and paths are UTF-8.
 *
 * Where a function takes an array and a pointer `count`, that is the room on entry, and then the
 * number written. With too little room it fails, and writes nothing.
 *
 * What may key a GPU's copies. Levels, states and entities share their arrays, so upload each once:
 * - repnet_model_key(), for a whole model;
 * - a primitive's `positions`, for all its arrays and its material;
 * - an image's `rgba`, or the `data` of its mip level 0;
 * - the `key` of a repnet_image or a repnet_clip, which comes from its content and is good for
 * ever. The first three are addresses, which may be used again once nothing holds them. So keep a
 * repnet_model unreleased for as long as its keys are in your table. The repnet_model pointer
 * itself is no key: each call gives a new one. */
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

/* Seconds on the clock that repnet goes by. It never jumps, and its zero is arbitrary. */
double repnet_now(void);

/* A place is latitude and longitude in degrees, and then metres above the WGS 84 ellipsoid. */
int repnet_to_place(const double position[3], double place[3]);
/* The model_to_world of something that stands level at this place, facing north. */
int repnet_local_frame(const double place[3], double local_to_world[16]);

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

/* Equal for two repnet_model pointers if they are the same model. */
const void* repnet_model_key(const repnet_model* model);
/* Another reference, to be released by the caller. */
repnet_model* repnet_model_retain(const repnet_model* model);
void repnet_model_release(repnet_model* model);

/* ---- What a model's description says. Its strings last until the model is released. ---- */

typedef struct repnet_model_contents {
  const char *vendor, *version, *licence;
  const char* livery;                 /* The name of the one that it wears, or "". */
  float bounds_min[3], bounds_max[3]; /* Of the first state, at rest. */
  float error_m;                      /* How far this level is from level 0. */
  uint32_t levels;                    /* Of this state. */
  uint32_t channels, switches, zones, sounds;
  uint8_t
      infrared_skin; /* This is the vendor's: black is the air's temperature, white 60 K more. */
} repnet_model_contents;

/* A point and a direction in model axes, at rest. Its part's transform moves it. */
typedef struct repnet_place {
  float position[3], direction[3];
  int32_t part; /* -1 for the hull. */
} repnet_place;

typedef struct repnet_part {
  const char* name;
  float pivot[3];
  int32_t parent;     /* -1 for the hull. A part's transform already includes its parent's. */
  uint32_t dis_class; /* 0 for none. */
} repnet_part;

/* The meaning of one number that the host sends. */
typedef struct repnet_channel_info {
  const char *name, *unit;
  uint32_t number;
  float min, max, initial;
} repnet_channel_info;

typedef struct repnet_switch {
  const char* name;
  uint8_t shown; /* Its condition holds. The model has only the primitives that are to be drawn. */
} repnet_switch;

typedef struct repnet_station {
  const char* name;
  repnet_place place;
  uint32_t number;
} repnet_station;

/* Where to paint the entity's marking, such as its bumper number. The place faces outwards. */
typedef struct repnet_marking {
  repnet_place place;
  float up[3];
  float colour[3];
  float height_m;
  float max_width_m; /* 0 for no limit. */
  uint8_t derived;   /* The vendor gave no place, and this is the flattest patch of one side. */
} repnet_marking;

int repnet_model_describe_contents(const repnet_model* model, repnet_model_contents* contents);
int repnet_model_part(const repnet_model* model, uint32_t index, repnet_part* part);
int repnet_model_channel(const repnet_model* model, uint32_t index, repnet_channel_info* channel);
int repnet_model_switch(const repnet_model* model, uint32_t index, repnet_switch* one);
int repnet_model_station(const repnet_model* model, uint32_t index, repnet_station* station);
/* The first call may have to search the mesh, so make it off the frame thread. `marking` may be
 * null, to get only the total. */
int repnet_model_marking(const repnet_model* model, uint32_t index, repnet_marking* marking,
                         uint32_t* total);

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
 * watch`, as in {"interface=eth0", "cache=models", NULL}; docs/c-api.md lists them. */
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
/* Replaces the option "trust" by these files or folders of keys, which end with NULL. Models that
 * they did not sign stop being drawn. On an error the old keys stay. With none, anyone is trusted.
 */
int repnet_client_set_trust(repnet_client* client, const char* const* keys);
/* Each call ends in one REPNET_EVENT_COMPLETE or REPNET_EVENT_UNAVAILABLE that has this type. */
int repnet_client_prefetch(repnet_client* client, repnet_type type);

/* With "use-dis=false", a program's own middleware adds, updates and removes the entities. A
 * checksum among the records is used if the entity has none. */
int repnet_client_report(repnet_client* client, const repnet_entity* entity,
                         const repnet_record* records, size_t record_count);
int repnet_client_report_with(repnet_client* client, const repnet_entity* entity,
                              const repnet_record* records, size_t record_count,
                              const repnet_extras* extras);
/* It also ends a repnet_client_load(). */
int repnet_client_remove(repnet_client* client, repnet_id id);

/* ---- More of an entity ---- */

typedef struct repnet_entity_state {
  double position[3], orientation[3]; /* Dead-reckoned, as by repnet_client_pose(). */
  double velocity[3];                 /* In world axes. */
  double updated_s;                   /* When its last report came, by repnet_now(). */
  double driven_m;
  uint32_t appearance; /* As it is shown, with a person's gait and an aircraft's gear filled in. */
  uint8_t stand_in;
} repnet_entity_state;

/* What the host says of one joint of an articulated part. */
typedef struct repnet_part_value {
  uint32_t dis_class, metric; /* 4096 and 11 are the turret's azimuth. */
  float value;                /* At this moment, in radians or metres. */
  float rate;                 /* A second. */
} repnet_part_value;

/* Fixes "this moment", for every pose, light, effect and sound, at a time by repnet_now(). Give the
 * time at which a frame will be seen, so that all its channels agree. 0 goes back to the clock. */
int repnet_client_set_time(repnet_client* client, double seconds);

int repnet_client_find(const repnet_client* client, repnet_id id, repnet_entity* entity);
int repnet_client_entity_state(const repnet_client* client, repnet_id id,
                               repnet_entity_state* state);
/* What repnet_model_key() would give for repnet_client_model(), with nothing to release. */
const void* repnet_client_model_key(const repnet_client* client, repnet_id id, int sensor);
/* Room for 255 is always enough for these two. */
int repnet_client_part_values(const repnet_client* client, repnet_id id, repnet_part_value* values,
                              size_t* count);
int repnet_client_attached(const repnet_client* client, repnet_id id, repnet_attached* stores,
                           size_t* count);
/* Writes a value for each of the model's channels: the host's within its range, or the initial. */
int repnet_client_channels(const repnet_client* client, repnet_id id, const repnet_model* model,
                           float* values, size_t channel_count);

/* ---- Loading ---- */

/* A model to show with no entity: in a menu or a hangar, or as one's own vehicle. */
typedef struct repnet_request {
  uint64_t checksum; /* With 0, it is found by its type. */
  double range_m; /* It gets the level that shows from this far, on 1080 pixels over 45 degrees. */
  repnet_type type;
  uint32_t appearance; /* Chooses its state, switches and livery. */
  uint8_t infrared;    /* Fetch its infrared skin and masks too. */
} repnet_request;

/* It covers every model that an entity, a prefetch or a load wants. */
typedef struct repnet_progress {
  double fraction; /* From 0 to 1, with each model counting equally. 1 when nothing is pending. */
  uint64_t held_bytes, wanted_bytes; /* More is wanted as more models become known. */
  uint32_t pending, ready, unavailable;
  uint32_t fetches; /* For repnet_client_fetch(). */
} repnet_progress;

typedef struct repnet_fetch {
  uint64_t checksum;
  const char* name; /* "" until its first picture comes. Valid until the next poll. */
  uint64_t held_bytes, wanted_bytes;
} repnet_fetch;

typedef struct repnet_buffer {
  const uint8_t* data;
  size_t bytes;
  void* owner;
} repnet_buffer;

/* Sets an ID that works in every call as that of an entity at the origin would, and that
 * REPNET_EVENT_DRAWABLE names. It is not counted among the entities. */
int repnet_client_load(repnet_client* client, const repnet_request* request, repnet_id* id);
int repnet_client_progress(const repnet_client* client, repnet_progress* progress);
int repnet_client_fetch(const repnet_client* client, size_t index, repnet_fetch* fetch);
/* "decoded_bytes", "hears_server", "unwritten", or a count of traffic. The error lists the names.
 */
int repnet_client_counter(const repnet_client* client, const char* name, uint64_t* value);

/* The model as a glTF binary that needs EXT_texture_webp. It reads the cache, so call it off the
 * frame thread; any thread will do. */
int repnet_client_glb(const repnet_client* client, const repnet_model* model, repnet_buffer* glb);
void repnet_buffer_release(repnet_buffer* buffer);

/* ---- Infrared ---- */

/* Surfaces with one temperature. A model's last zone is its body, which is all the rest. */
typedef struct repnet_zone {
  const char* name;
  float emissivity;
  float box_min[3], box_max[3];
  uint8_t has_box;  /* It also takes what is of the hull and inside the box, with a soft edge. */
  uint8_t has_mask; /* It also takes what is white in its mask. */
  uint8_t derived;  /* The vendor gave none, and repnet guessed it. */
} repnet_zone;

typedef struct repnet_weather {
  double air_k;
  double sun_w_m2; /* 0 at night, and 1000 at a clear noon. */
} repnet_weather;

typedef struct repnet_temperature {
  float kelvin;
  uint8_t derived; /* The host sends none: this is where speed and appearance would bring it. */
} repnet_temperature;

/* A mask, or an effect's texture. It is always RGBA, and is valid until the next poll. */
typedef struct repnet_image {
  repnet_texture pixels;
  uint64_t key; /* 0 if there is no image, or it has not arrived. */
} repnet_image;

enum repnet_band { REPNET_MID_WAVE = 0 /* 3 to 5 um */, REPNET_LONG_WAVE = 1 /* 8 to 12 um */ };

int repnet_model_zone(const repnet_model* model, uint32_t index, repnet_zone* zone);
/* The zone of a whole primitive. Boxes and masks then paint over it. */
int repnet_model_primitive_zone(const repnet_model* model, uint32_t primitive, uint32_t* zone);
/* 1 if the zone's mask lies over the primitive, by its `uvs`, and otherwise 0. */
int repnet_model_is_under_mask(const repnet_model* model, uint32_t primitive, uint32_t zone);
/* Masks are fetched only for an infrared viewpoint. */
int repnet_client_zone_mask(const repnet_client* client, repnet_id id, const repnet_model* model,
                            uint32_t zone, repnet_image* mask);
/* Writes one for each of the model's zones. With no `weather` it is 288.15 K and 500 W/m2. */
int repnet_client_temperatures(const repnet_client* client, repnet_id id, const repnet_model* model,
                               const repnet_weather* weather, repnet_temperature* temperatures,
                               size_t zone_count);
/* What a sensor receives through clear, humid air, in W/m2/sr. */
double repnet_radiance(int band, double kelvin, double emissivity, double air_k, double range_m);

/* ---- Echoes ---- */

enum repnet_echo_kind { REPNET_RADAR = 0, REPNET_SONAR = 1 };

/* The echo back to a sensor at this place in world axes: dBsm for radar, and target strength for
 * sonar. It needs the option "reflection=true". REPNET_NOT_FOUND if the model has no such table, or
 * that has not arrived. */
int repnet_client_echo(const repnet_client* client, repnet_id id, int kind, const double sensor[3],
                       double frequency_hz, double* decibels);

/* ---- Effects ---- */

enum repnet_effect_shape {
  REPNET_EFFECT_OTHER = 0, /* See its `kind`. */
  REPNET_EFFECT_FLASH = 1,
  REPNET_EFFECT_TRACER = 2,
  REPNET_EFFECT_IMPACT = 3,
  REPNET_EFFECT_DUST = 4,
  REPNET_EFFECT_SMOKE = 5,
  REPNET_EFFECT_FLAME = 6
};

/* An effect that is to be seen now. Its pointers are valid until the next poll. */
typedef struct repnet_effect {
  double position[3], direction[3], velocity[3]; /* In world axes. The direction may be zero. */
  const char *name, *kind;
  repnet_image texture;
  float colour[3]; /* Linear. It multiplies the texture. */
  float size_m, duration_s;
  float temperature_k; /* 0 is the air's. */
  float age_s;         /* Since its Fire or Detonation. */
  int32_t shape;
  repnet_id cause;
  uint8_t lasting; /* It goes on while the appearance holds, in puffs of that size and duration. */
  uint8_t is_new;  /* This is the first frame to have it. */
  uint8_t derived; /* The vendor gave none, and this is a typical one. */
} repnet_effect;

/* Call it after each poll. Every effect is then in at least one frame, however short it is. */
size_t repnet_client_effect_count(repnet_client* client);
int repnet_client_effect(repnet_client* client, size_t index, repnet_effect* effect);

/* ---- Sound, which needs the client's option "sound=true" ---- */

typedef struct repnet_mixer repnet_mixer;

enum { REPNET_SAMPLE_RATE = 48000 };

typedef struct repnet_air {
  double temperature_k, humidity_percent, pressure_kpa;
} repnet_air;

typedef struct repnet_listener {
  double position[3], velocity[3]; /* In world axes. */
  double right[3];                 /* Out of the right ear. */
} repnet_listener;

/* With no `air` it is 293.15 K, 70% and 101.325 kPa. 256 voices suit a large exercise. */
int repnet_mixer_open(uint32_t voices, const repnet_air* air, repnet_mixer** mixer);
void repnet_mixer_close(repnet_mixer* mixer);
/* Call it after each poll, on that thread, to play what the client's entities and effects sound
 * like from there. */
int repnet_mixer_update(repnet_mixer* mixer, repnet_client* client,
                        const repnet_listener* listener);
/* Writes 2 numbers a frame, left then right, as pressure in pascals. One audio thread may call this
 * while another updates the mixer: it neither allocates nor locks. */
int repnet_mixer_mix(repnet_mixer* mixer, float* stereo, size_t frames);

/* For an audio engine of your own, in place of the mixer. */
typedef struct repnet_sound {
  const char* name;
  const char* when; /* "running", "moving", "flaming", "always", "fire", "detonation" or other. */
  repnet_place place;
  /* How a recording changes for each unit by which the driver exceeds its `at`. */
  float octaves_per_unit, db_per_unit;
  int32_t channel; /* The number of the channel that drives it, or -1 for speed in m/s. */
  uint32_t recordings;
  uint8_t loops;
} repnet_sound;

/* One recording, in one channel. Its samples are valid until the next poll. */
typedef struct repnet_clip {
  const float* samples;
  size_t sample_count;
  uint64_t key;   /* 0 if it has not arrived. */
  float at;       /* The driver's value at which it was made. */
  float level_db; /* The sound pressure level at 1 m that `rms` stands for. */
  float rms;
} repnet_clip;

int repnet_model_sound(const repnet_model* model, uint32_t index, repnet_sound* sound);
int repnet_client_clip(const repnet_client* client, repnet_id id, const repnet_model* model,
                       uint32_t sound, uint32_t recording, repnet_clip* clip);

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

/* Takes the oldest warning, such as of a lost interface, a clash of IDs or a failed push, or gives
 * "" if there is none. The text lasts until the next call. Only the latest 100 are kept. */
const char* repnet_publisher_next_warning(repnet_publisher* publisher);

/* A count of traffic. The error lists the names. */
int repnet_publisher_counter(const repnet_publisher* publisher, const char* name, uint64_t* value);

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
