using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Repnet
{
    /// <summary>The functions of repnet.h. An array goes as a reference to its first item.</summary>
    static class NativeMethods
    {
        const string Library = "repnet";

        [DllImport(Library)]
        public static extern Text repnet_last_error();
        [DllImport(Library)]
        public static extern Text repnet_version();
        [DllImport(Library)]
        public static extern double repnet_now();
        [DllImport(Library)]
        public static extern Status repnet_to_place(ref Double3 position, out Double3 place);
        [DllImport(Library)]
        public static extern Status repnet_local_frame(
            ref Double3 place, out Double4x4 localToWorld);
        [DllImport(Library)]
        public static extern Status repnet_appearance_set(
            EntityType type, byte[] field, byte[] value, ref uint appearance);
        [DllImport(Library)]
        public static extern Status repnet_appearance_get(
            EntityType type, byte[] field, uint appearance, out Text value);
        [DllImport(Library)]
        public static extern Status repnet_model_describe(ModelHandle model, out ModelInfo info);
        [DllImport(Library)]
        public static extern Status repnet_model_primitive(
            ModelHandle model, uint index, out Primitive primitive);
        [DllImport(Library)]
        public static extern Status repnet_model_texture(
            ModelHandle model, uint index, out TextureData texture);
        [DllImport(Library)]
        public static extern Status repnet_model_material(
            ModelHandle model, uint primitive, out MaterialData material);
        [DllImport(Library)]
        public static extern Status repnet_model_map(
            ModelHandle model, uint primitive, MapKind kind, out Map map);
        [DllImport(Library)]
        public static extern Status repnet_model_texture_mip(
            ModelHandle model, uint index, uint level, out Mip mip);
        [DllImport(Library)]
        public static extern Status repnet_model_map_mip(
            ModelHandle model, uint primitive, MapKind kind, uint level, out Mip mip);
        [DllImport(Library)]
        public static extern Status repnet_model_describe_features(
            ModelHandle model, out ModelFeatures features);
        [DllImport(Library)]
        public static extern Status repnet_model_influences(
            ModelHandle model, uint primitive, out IntPtr influences);
        [DllImport(Library)]
        public static extern Status repnet_model_skin(
            ModelHandle model, uint primitive, ref Matrix4x4 matrices, UIntPtr matrixCount,
            ref Vector3 positions, ref Vector3 normals);
        [DllImport(Library)]
        public static extern IntPtr repnet_model_key(ModelHandle model);
        [DllImport(Library)]
        public static extern IntPtr repnet_model_key(IntPtr model);
        [DllImport(Library)]
        public static extern ModelHandle repnet_model_retain(ModelHandle model);
        [DllImport(Library)]
        public static extern void repnet_model_release(IntPtr model);
        [DllImport(Library)]
        public static extern Status repnet_model_describe_contents(
            ModelHandle model, out ModelContents contents);
        [DllImport(Library)]
        public static extern Status repnet_model_part(ModelHandle model, uint index, out Part part);
        [DllImport(Library)]
        public static extern Status repnet_model_channel(
            ModelHandle model, uint index, out ChannelInfo channel);
        [DllImport(Library)]
        public static extern Status repnet_model_switch(
            ModelHandle model, uint index, out SwitchState one);
        [DllImport(Library)]
        public static extern Status repnet_model_station(
            ModelHandle model, uint index, out Station station);
        [DllImport(Library)]
        public static extern Status repnet_model_marking(
            ModelHandle model, uint index, out Marking marking, out uint total);
        [DllImport(Library)]
        public static extern Status repnet_client_open(IntPtr[] options, out ClientHandle client);
        [DllImport(Library)]
        public static extern void repnet_client_close(IntPtr client);
        [DllImport(Library)]
        public static extern UIntPtr repnet_client_poll(ClientHandle client);
        [DllImport(Library)]
        public static extern void repnet_client_wait(ClientHandle client, double seconds);
        [DllImport(Library)]
        public static extern Status repnet_client_event(
            ClientHandle client, UIntPtr index, out ClientEvent happening);
        [DllImport(Library)]
        public static extern UIntPtr repnet_client_entity_count(ClientHandle client);
        [DllImport(Library)]
        public static extern Status repnet_client_entity(
            ClientHandle client, UIntPtr index, out Entity entity);
        [DllImport(Library)]
        public static extern ModelHandle repnet_client_model(
            ClientHandle client, EntityId id, Sensor sensor);
        [DllImport(Library)]
        public static extern Status repnet_client_pose(
            ClientHandle client, EntityId id, out Double4x4 modelToWorld);
        [DllImport(Library)]
        public static extern Status repnet_client_pose_parts(
            ClientHandle client, EntityId id, ModelHandle model, ref Matrix4x4 matrices,
            UIntPtr matrixCount);
        [DllImport(Library)]
        public static extern Status repnet_client_pose_bones(
            ClientHandle client, EntityId id, ModelHandle model, ref Matrix4x4 matrices,
            UIntPtr matrixCount);
        [DllImport(Library)]
        public static extern Status repnet_client_uv_offsets(
            ClientHandle client, EntityId id, ModelHandle model, ref Vector2 offsets,
            UIntPtr partCount);
        [DllImport(Library)]
        public static extern Status repnet_client_lights(
            ClientHandle client, EntityId id, ModelHandle model, ref LitLight lights,
            ref UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_client_stores(
            ClientHandle client, EntityId id, ModelHandle model, ref StoreData stores,
            ref UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_client_shown_type(
            ClientHandle client, EntityId id, out EntityType type);
        [DllImport(Library)]
        public static extern Status repnet_client_set_viewpoints(
            ClientHandle client, ref Viewpoint viewpoints, UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_client_set_trust(ClientHandle client, IntPtr[] keys);
        [DllImport(Library)]
        public static extern Status repnet_client_prefetch(ClientHandle client, EntityType type);
        [DllImport(Library)]
        public static extern Status repnet_client_report(
            ClientHandle client, ref Entity entity, ref PartRecord records, UIntPtr recordCount);
        [DllImport(Library)]
        public static extern Status repnet_client_report_with(
            ClientHandle client, ref Entity entity, ref PartRecord records, UIntPtr recordCount,
            ref Extras extras);
        [DllImport(Library)]
        public static extern Status repnet_client_remove(ClientHandle client, EntityId id);
        [DllImport(Library)]
        public static extern Status repnet_client_set_time(ClientHandle client, double seconds);
        [DllImport(Library)]
        public static extern Status repnet_client_find(
            ClientHandle client, EntityId id, out Entity entity);
        [DllImport(Library)]
        public static extern Status repnet_client_entity_state(
            ClientHandle client, EntityId id, out EntityState state);
        [DllImport(Library)]
        public static extern IntPtr repnet_client_model_key(
            ClientHandle client, EntityId id, Sensor sensor);
        [DllImport(Library)]
        public static extern Status repnet_client_part_values(
            ClientHandle client, EntityId id, ref PartValue values, ref UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_client_attached(
            ClientHandle client, EntityId id, ref Attached stores, ref UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_client_channels(
            ClientHandle client, EntityId id, ModelHandle model, ref float values,
            UIntPtr channelCount);
        [DllImport(Library)]
        public static extern Status repnet_client_load(
            ClientHandle client, ref ModelRequest request, out EntityId id);
        [DllImport(Library)]
        public static extern Status repnet_client_progress(
            ClientHandle client, out Progress progress);
        [DllImport(Library)]
        public static extern Status repnet_client_fetch(
            ClientHandle client, UIntPtr index, out Fetch fetch);
        [DllImport(Library)]
        public static extern Status repnet_client_counter(
            ClientHandle client, byte[] name, out ulong value);
        [DllImport(Library)]
        public static extern Status repnet_client_glb(
            ClientHandle client, ModelHandle model, out NativeBuffer glb);
        [DllImport(Library)]
        public static extern void repnet_buffer_release(ref NativeBuffer buffer);
        [DllImport(Library)]
        public static extern Status repnet_model_zone(ModelHandle model, uint index, out Zone zone);
        [DllImport(Library)]
        public static extern Status repnet_model_primitive_zone(
            ModelHandle model, uint primitive, out uint zone);
        [DllImport(Library)]
        public static extern int repnet_model_is_under_mask(
            ModelHandle model, uint primitive, uint zone);
        [DllImport(Library)]
        public static extern Status repnet_client_zone_mask(
            ClientHandle client, EntityId id, ModelHandle model, uint zone, out AssetImage mask);
        [DllImport(Library)]
        public static extern Status repnet_client_temperatures(
            ClientHandle client, EntityId id, ModelHandle model, ref Weather weather,
            ref Temperature temperatures, UIntPtr zoneCount);
        [DllImport(Library)]
        public static extern double repnet_radiance(
            Band band, double kelvin, double emissivity, double airK, double rangeM);
        [DllImport(Library)]
        public static extern Status repnet_client_echo(
            ClientHandle client, EntityId id, EchoKind kind, ref Double3 sensor, double frequencyHz,
            out double decibels);
        [DllImport(Library)]
        public static extern UIntPtr repnet_client_effect_count(ClientHandle client);
        [DllImport(Library)]
        public static extern Status repnet_client_effect(
            ClientHandle client, UIntPtr index, out Effect effect);
        [DllImport(Library)]
        public static extern Status repnet_mixer_open(
            uint voices, ref Air air, out MixerHandle mixer);
        [DllImport(Library)]
        public static extern void repnet_mixer_close(IntPtr mixer);
        [DllImport(Library)]
        public static extern Status repnet_mixer_update(
            MixerHandle mixer, ClientHandle client, ref Listener listener);
        [DllImport(Library)]
        public static extern Status repnet_mixer_mix(
            MixerHandle mixer, ref float stereo, UIntPtr frames);
        [DllImport(Library)]
        public static extern Status repnet_model_sound(
            ModelHandle model, uint index, out Sound sound);
        [DllImport(Library)]
        public static extern Status repnet_client_clip(
            ClientHandle client, EntityId id, ModelHandle model, uint sound, uint recording,
            out Clip clip);
        [DllImport(Library)]
        public static extern Status repnet_publisher_open(
            IntPtr[] options, out PublisherHandle publisher);
        [DllImport(Library)]
        public static extern void repnet_publisher_close(IntPtr publisher);
        [DllImport(Library)]
        public static extern Status repnet_publisher_publish(
            PublisherHandle publisher, byte[] file, out ulong checksum, out EntityType type);
        [DllImport(Library)]
        public static extern Status repnet_publisher_stream(
            PublisherHandle publisher, byte[] file, out ulong checksum, out EntityType type);
        [DllImport(Library)]
        public static extern Status repnet_publisher_withdraw(
            PublisherHandle publisher, ulong checksum);
        [DllImport(Library)]
        public static extern EntityId repnet_publisher_id(PublisherHandle publisher, ushort number);
        [DllImport(Library)]
        public static extern Status repnet_publisher_update(
            PublisherHandle publisher, ref Entity entity, ref PartRecord parts, UIntPtr partCount,
            ref ChannelValue channels, UIntPtr channelCount);
        [DllImport(Library)]
        public static extern Status repnet_publisher_update_with(
            PublisherHandle publisher, ref Entity entity, ref PartRecord parts, UIntPtr partCount,
            ref ChannelValue channels, UIntPtr channelCount, ref Extras extras);
        [DllImport(Library)]
        public static extern Status repnet_publisher_remove(PublisherHandle publisher, EntityId id);
        [DllImport(Library)]
        public static extern Status repnet_publisher_fire(PublisherHandle publisher, ref Shot shot);
        [DllImport(Library)]
        public static extern Status repnet_publisher_detonate(
            PublisherHandle publisher, ref Shot shot);
        [DllImport(Library)]
        public static extern Status repnet_publisher_records(
            PublisherHandle publisher, EntityId id, ulong checksum, ref ChannelValue channels,
            UIntPtr channelCount, ref PartRecord records, ref UIntPtr count);
        [DllImport(Library)]
        public static extern Status repnet_publisher_counter(
            PublisherHandle publisher, byte[] name, out ulong value);
        [DllImport(Library)]
        public static extern int repnet_publisher_is_frozen(PublisherHandle publisher);
        [DllImport(Library)]
        public static extern Text repnet_publisher_next_warning(PublisherHandle publisher);
        [DllImport(Library)]
        public static extern int repnet_publisher_is_entity_frozen(
            PublisherHandle publisher, EntityId id);
    }
}
