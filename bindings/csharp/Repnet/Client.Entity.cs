using System;
using System.Numerics;
using static Repnet.Interop;

namespace Repnet
{
    // What is known of one entity at this moment.
    public sealed partial class Client
    {
        public bool TryFind(EntityId id, out Entity entity) =>
            NativeMethods.repnet_client_find(Handle, id, out entity).IsFound();

        /// <summary>
        /// Keeps <paramref name="model"/> as the entity's best, which is null while it has none.
        /// True if it has changed, and the one before has then been disposed of.
        /// </summary>
        public bool UpdateModel(EntityId id, ref Model model, Sensor sensor = Sensor.Visual)
        {
            IntPtr key = NativeMethods.repnet_client_model_key(Handle, id, sensor);
            if (key == (model == null ? IntPtr.Zero : model.Key)) return false;
            model?.Dispose();
            model = key == IntPtr.Zero ? null : new Model(NativeMethods.repnet_client_model(Handle,
                id, sensor));
            return true;
        }

        /// <summary>A LocalFrame turns this into an engine's matrix.</summary>
        public Double4x4 GetPose(EntityId id)
        {
            NativeMethods.repnet_client_pose(Handle, id, out Double4x4 result).Check();
            return result;
        }

        public EntityState GetState(EntityId id)
        {
            NativeMethods.repnet_client_entity_state(Handle, id, out EntityState result).Check();
            return result;
        }

        public EntityType GetShownType(EntityId id)
        {
            NativeMethods.repnet_client_shown_type(Handle, id, out EntityType result).Check();
            return result;
        }

        /// <summary>A matrix for each part, which takes it from rest to its place.</summary>
        public void PoseParts(EntityId id, Model model, Span<Matrix4x4> matrices) =>
            NativeMethods.repnet_client_pose_parts(
                Handle, id, model.Handle, ref First(matrices), Size(matrices.Length)).Check();

        /// <summary>A joint matrix for each bone, with no inverse bind matrix to apply.</summary>
        public void PoseBones(EntityId id, Model model, Span<Matrix4x4> matrices) =>
            NativeMethods.repnet_client_pose_bones(
                Handle, id, model.Handle, ref First(matrices), Size(matrices.Length)).Check();

        /// <summary>What to add to each part's UVs, so that tracks run.</summary>
        public void GetUvOffsets(EntityId id, Model model, Span<Vector2> offsets) =>
            NativeMethods.repnet_client_uv_offsets(
                Handle, id, model.Handle, ref First(offsets), Size(offsets.Length)).Check();

        /// <summary>A value for each of the model's channels.</summary>
        public void GetChannels(EntityId id, Model model, Span<float> values) =>
            NativeMethods.repnet_client_channels(
                Handle, id, model.Handle, ref First(values), Size(values.Length)).Check();

        /// <summary>Returns how many are lit.</summary>
        public int GetLights(EntityId id, Model model, Span<LitLight> lights)
        {
            UIntPtr count = Size(lights.Length);
            NativeMethods.repnet_client_lights(Handle, id, model.Handle, ref First(lights),
                ref count).Check();
            return (int)count;
        }

        /// <summary>Returns how many are ready. Give each to Model or ReleaseStore.</summary>
        public int GetStores(EntityId id, Model model, Span<StoreData> stores)
        {
            UIntPtr count = Size(stores.Length);
            NativeMethods.repnet_client_stores(Handle, id, model.Handle, ref First(stores),
                ref count).Check();
            return (int)count;
        }

        /// <summary>Lets go of a store's model, when one is already held for its station.</summary>
        public static void ReleaseStore(StoreData store) =>
            NativeMethods.repnet_model_release(store.ModelPointer);

        /// <summary>What Model.Key would be for a store's model.</summary>
        public static IntPtr KeyOf(StoreData store) =>
            NativeMethods.repnet_model_key(store.ModelPointer);

        /// <summary>Returns how many the host reports, which is at most 255.</summary>
        public int GetPartValues(EntityId id, Span<PartValue> values)
        {
            UIntPtr count = Size(values.Length);
            NativeMethods.repnet_client_part_values(Handle, id, ref First(values),
                ref count).Check();
            return (int)count;
        }

        /// <summary>Returns how many the host reports, which is at most 255.</summary>
        public int GetAttached(EntityId id, Span<Attached> stores)
        {
            UIntPtr count = Size(stores.Length);
            NativeMethods.repnet_client_attached(Handle, id, ref First(stores), ref count).Check();
            return (int)count;
        }

        /// <summary>A temperature for each of the model's zones.</summary>
        public void GetTemperatures(EntityId id, Model model, Weather weather,
            Span<Temperature> zones) =>
            NativeMethods.repnet_client_temperatures(
                Handle, id, model.Handle, ref weather, ref First(zones),
                    Size(zones.Length)).Check();

        /// <summary>What a sensor receives through clear, humid air, in W/m2/sr.</summary>
        public static double Radiance(Band band, double kelvin, double emissivity, double airK,
            double rangeM) => NativeMethods.repnet_radiance(band, kelvin, emissivity, airK, rangeM);

        /// <summary>False until it has arrived. It is valid until the next poll.</summary>
        public bool TryGetZoneMask(EntityId id, Model model, int zone, out AssetImage mask)
        {
            NativeMethods.repnet_client_zone_mask(Handle, id, model.Handle, (uint)zone,
                out mask).Check();
            return mask.Key != 0;
        }

        /// <summary>False until it has arrived. It is valid until the next poll.</summary>
        public bool TryGetClip(EntityId id, Model model, int sound, int recording, out Clip clip)
        {
            NativeMethods.repnet_client_clip(Handle, id, model.Handle, (uint)sound,
                (uint)recording, out clip)
                .Check();
            return clip.Key != 0;
        }

        /// <summary>False if the model has no such table, or that has not arrived.</summary>
        public bool TryGetEcho(EntityId id, EchoKind kind, Double3 sensor, double frequencyHz,
            out double decibels) =>
            NativeMethods.repnet_client_echo(Handle, id, kind, ref sensor, frequencyHz,
                out decibels).IsFound();
    }
}
