using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Repnet
{
    /// <summary>Native UTF-8. It makes no garbage unless it is turned into a string.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Text
    {
        public IntPtr Pointer;

        public ReadOnlySpan<byte> Bytes
        {
            get
            {
                int length = 0;
                while (Pointer != IntPtr.Zero && Marshal.ReadByte(Pointer, length) != 0) ++length;
                return Interop.View<byte>(Pointer, (ulong)length);
            }
        }

        public override string ToString() => Marshal.PtrToStringUTF8(Pointer) ?? "";
    }

    /// <summary>A yes or no in one byte. It converts to and from bool.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Flag
    {
        byte value;

        public static implicit operator bool(Flag flag) => flag.value != 0;
        public static implicit operator Flag(bool isSet) => new Flag { value = (byte)(isSet ?
            1 : 0) };
        public override string ToString() => (value != 0).ToString();
    }

    /// <summary>Up to 11 ASCII characters. Two can be compared with no garbage.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct MarkingText : IEquatable<MarkingText>
    {
        const int MaxLength = 11;
        uint first, second, third;

        public MarkingText(string text)
        {
            var bytes = new byte[MaxLength + 1];
            Encoding.ASCII.GetBytes(text, 0, Math.Min(text.Length, MaxLength), bytes, 0);
            first = BitConverter.ToUInt32(bytes, 0);
            second = BitConverter.ToUInt32(bytes, 4);
            third = BitConverter.ToUInt32(bytes, 8);
        }

        public bool Equals(MarkingText other) =>
            first == other.first && second == other.second && third == other.third;
        public override bool Equals(object obj) => obj is MarkingText && Equals((MarkingText)obj);
        public override int GetHashCode() => (int)(first ^ 31 * second ^ 961 * third);

        public override string ToString()
        {
            var bytes = new byte[MaxLength + 1];
            Buffer.BlockCopy(new[] { first, second, third }, 0, bytes, 0, MaxLength);
            return Encoding.ASCII.GetString(bytes, 0, Array.IndexOf(bytes, (byte)0));
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Byte4
    {
        public byte X, Y, Z, W;
    }

    /// <summary>A position or a direction in world axes, which need doubles.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Double3
    {
        public double X, Y, Z;

        public Double3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static Double3 operator +(Double3 a, Double3 b) =>
            new Double3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Double3 operator -(Double3 a, Double3 b) => a + b * -1;
        public static Double3 operator *(Double3 a, double factor) =>
            new Double3(a.X * factor, a.Y * factor, a.Z * factor);
        public double Dot(Double3 other) => X * other.X + Y * other.Y + Z * other.Z;
    }

    /// <summary>Where a body's own axes and its origin are, in world axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Double4x4
    {
        public Double3 Left;
        public double LeftW;
        public Double3 Up;
        public double UpW;
        public Double3 Forward;
        public double ForwardW;
        public Double3 Origin;
        public double OriginW;
    }

    /// <summary>It can key a dictionary with no boxing.</summary>
    public partial struct EntityId : IEquatable<EntityId>
    {
        public bool Equals(EntityId other) =>
            Site == other.Site && Application == other.Application && Entity == other.Entity;
        public override bool Equals(object obj) => obj is EntityId && Equals((EntityId)obj);
        public override int GetHashCode() => (Site * 251 + Application) << 16 ^ Entity;
        public override string ToString() => $"{Site}:{Application}:{Entity}";
    }

    public partial struct EntityType
    {
        public override string ToString() =>
            $"{Kind}.{Domain}.{Country}.{Category}.{Subcategory}.{Specific}.{Extra}";

        /// <summary>The appearance with one field set by name, as "hatch" to "open".</summary>
        public uint WithField(uint appearance, string field, string value)
        {
            NativeMethods.repnet_appearance_set(this, Interop.Utf8(field), Interop.Utf8(value),
                ref appearance).Check();
            return appearance;
        }

        public string FieldOf(uint appearance, string field)
        {
            NativeMethods.repnet_appearance_get(this, Interop.Utf8(field), appearance,
                out Text value).Check();
            return value.ToString();
        }
    }

    public partial struct Extras
    {
        internal Extras(IntPtr stores, int count, EntityType guise)
        {
            AttachedPointer = stores;
            AttachedCount = Interop.Size(count);
            AlternativeType = guise;
        }
    }

    /// <summary>Native bytes that are the caller's. Dispose of one copy of it, once.</summary>
    public partial struct NativeBuffer : IDisposable
    {
        public void Dispose() => NativeMethods.repnet_buffer_release(ref this);
    }
}
