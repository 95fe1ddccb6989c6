using System;
using System.Numerics;
using static Repnet.Interop;

namespace Repnet
{
    /// <summary>
    /// One level of one state, decoded. Its spans and texts are native memory, which lasts until it
    /// is disposed of. Any thread may read it.
    /// </summary>
    public sealed class Model : IDisposable
    {
        internal Model(ModelHandle handle)
        {
            Handle = handle;
            Key = NativeMethods.repnet_model_key(handle);
            NativeMethods.repnet_model_describe(handle, out ModelInfo info).Check();
            NativeMethods.repnet_model_describe_features(handle,
                out ModelFeatures features).Check();
            NativeMethods.repnet_model_describe_contents(handle,
                out ModelContents contents).Check();
            Info = info;
            Features = features;
            Contents = contents;
        }

        /// <summary>Takes over the model of a store. Do it once for each store.</summary>
        public Model(StoreData store) : this(new ModelHandle(store.ModelPointer)) { }

        internal ModelHandle Handle { get; }

        /// <summary>Entities that look alike have equal keys, while either model is held.</summary>
        public IntPtr Key { get; }
        public ModelInfo Info { get; }
        public ModelFeatures Features { get; }
        public ModelContents Contents { get; }

        public void Dispose() => Handle.Dispose();

        /// <summary>Another reference, which is disposed of separately.</summary>
        public Model Retain() => new Model(NativeMethods.repnet_model_retain(Handle));

        public Primitive GetPrimitive(int index)
        {
            NativeMethods.repnet_model_primitive(Handle, (uint)index, out Primitive result).Check();
            return result;
        }

        public MaterialData GetMaterial(int primitive)
        {
            NativeMethods.repnet_model_material(Handle, (uint)primitive,
                out MaterialData result).Check();
            return result;
        }

        public TextureData GetTexture(int index)
        {
            NativeMethods.repnet_model_texture(Handle, (uint)index, out TextureData result).Check();
            return result;
        }

        public Part GetPart(int index)
        {
            NativeMethods.repnet_model_part(Handle, (uint)index, out Part result).Check();
            return result;
        }

        public ChannelInfo GetChannel(int index)
        {
            NativeMethods.repnet_model_channel(Handle, (uint)index, out ChannelInfo result).Check();
            return result;
        }

        public SwitchState GetSwitch(int index)
        {
            NativeMethods.repnet_model_switch(Handle, (uint)index, out SwitchState result).Check();
            return result;
        }

        public Station GetStation(int index)
        {
            NativeMethods.repnet_model_station(Handle, (uint)index, out Station result).Check();
            return result;
        }

        public Zone GetZone(int index)
        {
            NativeMethods.repnet_model_zone(Handle, (uint)index, out Zone result).Check();
            return result;
        }

        public Sound GetSound(int index)
        {
            NativeMethods.repnet_model_sound(Handle, (uint)index, out Sound result).Check();
            return result;
        }

        public Mip GetTextureMip(int index, int level)
        {
            NativeMethods.repnet_model_texture_mip(Handle, (uint)index, (uint)level,
                out Mip result).Check();
            return result;
        }

        public bool TryGetMap(int primitive, MapKind kind, out Map map) =>
            NativeMethods.repnet_model_map(Handle, (uint)primitive, kind, out map).IsFound();

        public ReadOnlySpan<Vector2> GetMapUvs(int primitive, Map map) =>
            View<Vector2>(map.UvsPointer, GetPrimitive(primitive).VertexCount);

        public Mip GetMapMip(int primitive, MapKind kind, int level)
        {
            NativeMethods.repnet_model_map_mip(Handle, (uint)primitive, kind, (uint)level,
                out Mip result).Check();
            return result;
        }

        /// <summary>The first call may search the mesh, so make it off the frame thread.</summary>
        public bool TryGetMarking(int index, out Marking marking)
        {
            Status status = NativeMethods.repnet_model_marking(Handle, (uint)index, out marking,
                out uint total);
            if (status == Status.InvalidArgument && index >= total) return false;
            status.Check();
            return true;
        }

        /// <summary>The zone of a whole primitive. Boxes and masks then paint over it.</summary>
        public int GetZoneOf(int primitive)
        {
            NativeMethods.repnet_model_primitive_zone(Handle, (uint)primitive,
                out uint zone).Check();
            return (int)zone;
        }

        public bool IsUnderMask(int primitive, int zone) =>
            NativeMethods.repnet_model_is_under_mask(Handle, (uint)primitive, (uint)zone) != 0;

        /// <summary>Empty unless the primitive is a skin.</summary>
        public ReadOnlySpan<Influence> GetInfluences(int primitive)
        {
            NativeMethods.repnet_model_influences(Handle, (uint)primitive,
                out IntPtr first).Check();
            return View<Influence>(first, GetPrimitive(primitive).VertexCount);
        }

        /// <summary>Writes the vertices as the bones move them.</summary>
        public void Skin(int primitive, ReadOnlySpan<Matrix4x4> bones, Span<Vector3> positions,
            Span<Vector3> normals)
        {
            if (Math.Min(positions.Length, normals.Length) < GetPrimitive(primitive).VertexCount)
                throw new ArgumentException("Give room for each vertex.", nameof(positions));
            NativeMethods.repnet_model_skin(Handle, (uint)primitive, ref First(bones),
                Size(bones.Length),
                ref First(positions), ref First(normals)).Check();
        }
    }
}
