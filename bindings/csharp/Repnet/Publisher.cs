using System;
using static Repnet.Interop;

namespace Repnet
{
    /// <summary>A simulation host's side of repnet. Use it from one thread at a time.</summary>
    public sealed class Publisher : IDisposable
    {
        readonly PublisherHandle handle;

        /// <summary>Options are NAME=VALUE, as in "interface=Ethernet" or "site=12".</summary>
        public Publisher(params string[] options) =>
            handle = Open<PublisherHandle>(options, NativeMethods.repnet_publisher_open);

        public bool IsFrozen => NativeMethods.repnet_publisher_is_frozen(handle) != 0;

        public void Dispose() => handle.Dispose();

        /// <summary>Serves a .rep file from now on, and returns its checksum.</summary>
        public ulong Publish(string file, out EntityType type)
        {
            NativeMethods.repnet_publisher_publish(handle, Utf8(file), out ulong checksum,
                out type).Check();
            return checksum;
        }

        /// <summary>The same, but a large file is read as it is sent.</summary>
        public ulong Stream(string file, out EntityType type)
        {
            NativeMethods.repnet_publisher_stream(handle, Utf8(file), out ulong checksum,
                out type).Check();
            return checksum;
        }

        public void Withdraw(ulong checksum) =>
            NativeMethods.repnet_publisher_withdraw(handle, checksum).Check();

        /// <summary>The ID of our entity, or event, with this number, from 1.</summary>
        public EntityId GetId(ushort number) => NativeMethods.repnet_publisher_id(handle, number);

        /// <summary>Call it at each step. It sends an Entity State only when one is due.</summary>
        public unsafe void Update(Entity entity,
            ReadOnlySpan<PartRecord> parts = default(ReadOnlySpan<PartRecord>),
            ReadOnlySpan<ChannelValue> channels = default(ReadOnlySpan<ChannelValue>),
            ReadOnlySpan<Attached> stores = default(ReadOnlySpan<Attached>),
            EntityType guise = default(EntityType))
        {
            fixed (Attached* first = &First(stores))
            {
                var extras = new Extras((IntPtr)first, stores.Length, guise);
                NativeMethods.repnet_publisher_update_with(handle, ref entity, ref First(parts),
                    Size(parts.Length), ref First(channels), Size(channels.Length),
                        ref extras).Check();
            }
        }

        public void Remove(EntityId id) => NativeMethods.repnet_publisher_remove(handle,
            id).Check();
        public void Fire(Shot shot) => NativeMethods.repnet_publisher_fire(handle,
            ref shot).Check();
        public void Detonate(Shot shot) => NativeMethods.repnet_publisher_detonate(handle,
            ref shot).Check();

        /// <summary>For a host with its own middleware. Returns how many it wrote.</summary>
        public int GetRecords(EntityId id, ulong checksum, ReadOnlySpan<ChannelValue> channels,
            Span<PartRecord> records)
        {
            UIntPtr count = Size(records.Length);
            NativeMethods.repnet_publisher_records(handle, id, checksum, ref First(channels),
                Size(channels.Length), ref First(records), ref count).Check();
            return (int)count;
        }

        public bool IsEntityFrozen(EntityId id) =>
            NativeMethods.repnet_publisher_is_entity_frozen(handle, id) != 0;

        /// <summary>Takes the oldest warning. It is empty if there is none.</summary>
        public string TakeWarning() =>
            NativeMethods.repnet_publisher_next_warning(handle).ToString();

        public ulong GetCounter(string name)
        {
            NativeMethods.repnet_publisher_counter(handle, Utf8(name), out ulong result).Check();
            return result;
        }
    }
}
