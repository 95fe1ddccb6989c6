using System;
using static Repnet.Interop;

namespace Repnet
{
    /// <summary>
    /// An image generator's view of an exercise. Use it from one thread at a time. Nothing that a
    /// frame needs makes garbage, but for a new Model when an entity's has changed.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        /// <summary>Options are NAME=VALUE, as in "interface=Ethernet" or "cache=models".</summary>
        public Client(params string[] options) =>
            Handle = Open<ClientHandle>(options, NativeMethods.repnet_client_open);

        internal ClientHandle Handle { get; }

        public static string Version => NativeMethods.repnet_version().ToString();

        /// <summary>Seconds on the clock that repnet goes by.</summary>
        public static double Now => NativeMethods.repnet_now();

        public int EntityCount => (int)NativeMethods.repnet_client_entity_count(Handle);

        /// <summary>Read it after each poll, so that every effect is in a frame.</summary>
        public int EffectCount => (int)NativeMethods.repnet_client_effect_count(Handle);

        public void Dispose() => Handle.Dispose();

        /// <summary>Brings the entities up to date, and returns how many events there are.</summary>
        public int Poll() => (int)NativeMethods.repnet_client_poll(Handle);

        /// <summary>Sleeps until there would be an event, or for this long.</summary>
        public void Wait(double seconds) => NativeMethods.repnet_client_wait(Handle, seconds);

        /// <summary>Fixes the moment of every pose, by Now. 0 goes back to the clock.</summary>
        public void SetTime(double seconds) => NativeMethods.repnet_client_set_time(Handle,
            seconds).Check();

        public void SetViewpoints(ReadOnlySpan<Viewpoint> viewpoints) =>
            NativeMethods.repnet_client_set_viewpoints(Handle, ref First(viewpoints),
                Size(viewpoints.Length))
                .Check();

        public ClientEvent GetEvent(int index)
        {
            NativeMethods.repnet_client_event(Handle, Size(index), out ClientEvent result).Check();
            return result;
        }

        public Entity GetEntity(int index)
        {
            NativeMethods.repnet_client_entity(Handle, Size(index), out Entity result).Check();
            return result;
        }

        public Effect GetEffect(int index)
        {
            NativeMethods.repnet_client_effect(Handle, Size(index), out Effect result).Check();
            return result;
        }

        public Progress GetProgress()
        {
            NativeMethods.repnet_client_progress(Handle, out Progress result).Check();
            return result;
        }

        public Fetch GetFetch(int index)
        {
            NativeMethods.repnet_client_fetch(Handle, Size(index), out Fetch result).Check();
            return result;
        }

        public ulong GetCounter(string name)
        {
            NativeMethods.repnet_client_counter(Handle, Utf8(name), out ulong result).Check();
            return result;
        }

        /// <summary>A model with no entity. The ID works as an entity's does, until Remove.</summary>
        public EntityId Load(ModelRequest request)
        {
            NativeMethods.repnet_client_load(Handle, ref request, out EntityId result).Check();
            return result;
        }

        /// <summary>A glTF binary with WebP images. Call it off the frame thread.</summary>
        public NativeBuffer GetGlb(Model model)
        {
            NativeMethods.repnet_client_glb(Handle, model.Handle, out NativeBuffer result).Check();
            return result;
        }

        /// <summary>Replaces the option "trust". With no keys, anyone is trusted.</summary>
        public void SetTrust(params string[] keys) =>
            WithList(keys, list => NativeMethods.repnet_client_set_trust(Handle, list).Check());

        public void Prefetch(EntityType type) => NativeMethods.repnet_client_prefetch(Handle,
            type).Check();

        /// <summary>With "use-dis=false", the program's own middleware reports the entities.</summary>
        public unsafe void Report(Entity entity, ReadOnlySpan<PartRecord> records,
            ReadOnlySpan<Attached> stores = default(ReadOnlySpan<Attached>),
            EntityType guise = default(EntityType))
        {
            fixed (Attached* first = &First(stores))
            {
                var extras = new Extras((IntPtr)first, stores.Length, guise);
                NativeMethods.repnet_client_report_with(
                    Handle, ref entity, ref First(records), Size(records.Length),
                        ref extras).Check();
            }
        }

        public void Remove(EntityId id) => NativeMethods.repnet_client_remove(Handle, id).Check();
    }
}
