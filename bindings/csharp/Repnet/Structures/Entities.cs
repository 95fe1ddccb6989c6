// The structures of repnet.h for entities and the client. That header says what each field means.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Repnet
{
    [Mirrors("repnet_id"), StructLayout(LayoutKind.Sequential)]
    public partial struct EntityId
    {
        public ushort Site;
        public ushort Application;
        public ushort Entity;
    }

    [Mirrors("repnet_type"), StructLayout(LayoutKind.Sequential)]
    public partial struct EntityType
    {
        public byte Kind;
        public byte Domain;
        public ushort Country;
        public byte Category;
        public byte Subcategory;
        public byte Specific;
        public byte Extra;
    }

    [Mirrors("repnet_record"), StructLayout(LayoutKind.Sequential)]
    public struct PartRecord
    {
        public uint Type;
        public float Value;
        public ushort AttachedTo;
        public byte Change;
    }

    [Mirrors("repnet_channel"), StructLayout(LayoutKind.Sequential)]
    public struct ChannelValue
    {
        public uint Number;
        public float Value;
    }

    [Mirrors("repnet_entity"), StructLayout(LayoutKind.Sequential)]
    public struct Entity
    {
        public ulong Checksum;
        public Double3 Position;
        public Double3 Orientation;
        public Vector3 Velocity;
        public Vector3 Acceleration;
        public Vector3 AngularVelocity;
        public uint Appearance;
        public EntityType Type;
        public EntityId Id;
        public byte Force;
        public byte DeadReckoning;
        public MarkingText Marking;
    }

    [Mirrors("repnet_attached"), StructLayout(LayoutKind.Sequential)]
    public struct Attached
    {
        public uint Station;
        public EntityType Type;
        public Flag Detached;
    }

    [Mirrors("repnet_extras"), StructLayout(LayoutKind.Sequential)]
    public partial struct Extras
    {
        public IntPtr AttachedPointer;
        public UIntPtr AttachedCount;
        public EntityType AlternativeType;
    }

    [Mirrors("repnet_shot"), StructLayout(LayoutKind.Sequential)]
    public struct Shot
    {
        public Double3 Position;
        public Vector3 Velocity;
        public EntityType Munition;
        public EntityId Shooter;
        public EntityId Target;
        public EntityId Event;
        public byte Result;
    }

    [Mirrors("repnet_event"), StructLayout(LayoutKind.Sequential)]
    public struct ClientEvent
    {
        public ulong Checksum;
        public Text Message;
        public Shot Shot;
        public EventKind Kind;
        public uint Level;
        public EntityType Type;
        public EntityId Entity;
        public Flag StandIn;
    }

    [Mirrors("repnet_viewpoint"), StructLayout(LayoutKind.Sequential)]
    public struct Viewpoint
    {
        public Double3 Position;
        public double FieldOfViewDeg;
        public double Pixels;
        public double MaxRangeM;
        public Sensor Sensor;
    }

    [Mirrors("repnet_light"), StructLayout(LayoutKind.Sequential)]
    public struct LitLight
    {
        public Vector3 Position;
        public Vector3 Direction;
        public Vector3 Colour;
        public float IntensityCd;
        public float ConeDeg;
        public float SizeM;
        public Flag Beam;
        public Flag Covert;
    }

    [Mirrors("repnet_store"), StructLayout(LayoutKind.Sequential)]
    public struct StoreData
    {
        public IntPtr ModelPointer;
        public Matrix4x4 ToCarrier;
        public uint Station;
        public EntityType Type;
        public Flag StandIn;
    }

    [Mirrors("repnet_entity_state"), StructLayout(LayoutKind.Sequential)]
    public struct EntityState
    {
        public Double3 Position;
        public Double3 Orientation;
        public Double3 Velocity;
        public double UpdatedS;
        public double DrivenM;
        public uint Appearance;
        public Flag StandIn;
    }

    [Mirrors("repnet_part_value"), StructLayout(LayoutKind.Sequential)]
    public struct PartValue
    {
        public uint DisClass;
        public uint Metric;
        public float Value;
        public float Rate;
    }

    [Mirrors("repnet_request"), StructLayout(LayoutKind.Sequential)]
    public struct ModelRequest
    {
        public ulong Checksum;
        public double RangeM;
        public EntityType Type;
        public uint Appearance;
        public Flag Infrared;
    }

    [Mirrors("repnet_progress"), StructLayout(LayoutKind.Sequential)]
    public struct Progress
    {
        public double Fraction;
        public ulong HeldBytes;
        public ulong WantedBytes;
        public uint Pending;
        public uint Ready;
        public uint Unavailable;
        public uint Fetches;
    }

    [Mirrors("repnet_fetch"), StructLayout(LayoutKind.Sequential)]
    public struct Fetch
    {
        public ulong Checksum;
        public Text Name;
        public ulong HeldBytes;
        public ulong WantedBytes;
    }

    [Mirrors("repnet_buffer"), StructLayout(LayoutKind.Sequential)]
    public partial struct NativeBuffer
    {
        public IntPtr DataPointer;
        public UIntPtr Bytes;
        public IntPtr OwnerPointer;

        public ReadOnlySpan<byte> Data => Interop.View<byte>(DataPointer, (ulong)Bytes);
    }
}
