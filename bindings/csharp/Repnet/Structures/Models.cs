// The structures of repnet.h for models. That header says what each field means.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Repnet
{
    [Mirrors("repnet_model_info"), StructLayout(LayoutKind.Sequential)]
    public struct ModelInfo
    {
        public ulong Checksum;
        public Text Name;
        public Text State;
        public IntPtr DescriptionPointer;
        public UIntPtr DescriptionBytes;
        public uint Level;
        public uint Primitives;
        public uint Textures;
        public uint Parts;

        public ReadOnlySpan<byte> Description =>
            Interop.View<byte>(DescriptionPointer, (ulong)DescriptionBytes);
    }

    [Mirrors("repnet_primitive"), StructLayout(LayoutKind.Sequential)]
    public struct Primitive
    {
        public IntPtr PositionsPointer;
        public IntPtr NormalsPointer;
        public IntPtr UvsPointer;
        public IntPtr ColoursPointer;
        public IntPtr IndicesPointer;
        public uint VertexCount;
        public uint IndexCount;
        public int Part;
        public int Texture;
        public Vector4 Colour;
        public Vector3 Emissive;
        public float Metallic;
        public float Roughness;
        public AlphaMode Alpha;
        public Wrap WrapU;
        public Wrap WrapV;
        public Flag TwoSided;

        public ReadOnlySpan<Vector3> Positions =>
            Interop.View<Vector3>(PositionsPointer, VertexCount);
        public ReadOnlySpan<Vector3> Normals => Interop.View<Vector3>(NormalsPointer, VertexCount);
        public ReadOnlySpan<Vector2> Uvs => Interop.View<Vector2>(UvsPointer, VertexCount);
        public ReadOnlySpan<Vector4> Colours => Interop.View<Vector4>(ColoursPointer, VertexCount);
        public ReadOnlySpan<int> Indices => Interop.View<int>(IndicesPointer, IndexCount);
    }

    [Mirrors("repnet_texture"), StructLayout(LayoutKind.Sequential)]
    public struct TextureData
    {
        public IntPtr RgbaPointer;
        public uint Width;
        public uint Height;

        public ReadOnlySpan<byte> Rgba => Interop.View<byte>(RgbaPointer, 4UL * Width * Height);
    }

    [Mirrors("repnet_mip"), StructLayout(LayoutKind.Sequential)]
    public struct Mip
    {
        public IntPtr DataPointer;
        public UIntPtr Bytes;
        public uint Width;
        public uint Height;
        public uint Levels;
        public TextureFormat Format;

        public ReadOnlySpan<byte> Data => Interop.View<byte>(DataPointer, (ulong)Bytes);
    }

    [Mirrors("repnet_material"), StructLayout(LayoutKind.Sequential)]
    public struct MaterialData
    {
        public Text Name;
        public float AlphaCutoff;
        public float EmissiveStrength;
        public float Ior;
        public float Specular;
        public Vector3 SpecularColour;
        public float Clearcoat;
        public float ClearcoatRoughness;
        public Vector3 SheenColour;
        public float SheenRoughness;
        public float Transmission;
        public float Opacity;
        public AlphaMode Alpha;
        public Flag Unlit;
        public ushort Maps;
    }

    [Mirrors("repnet_map"), StructLayout(LayoutKind.Sequential)]
    public struct Map
    {
        public TextureData Image;
        public IntPtr UvsPointer;
        public Matrix3x2 Transform;
        public Vector3 Factor;
        public Wrap WrapU;
        public Wrap WrapV;
    }

    [Mirrors("repnet_model_features"), StructLayout(LayoutKind.Sequential)]
    public struct ModelFeatures
    {
        public ulong Configuration;
        public uint Bones;
        public uint Lights;
        public uint Stations;
    }

    [Mirrors("repnet_influence"), StructLayout(LayoutKind.Sequential)]
    public struct Influence
    {
        public Byte4 Bones;
        public Byte4 Weights;
    }

    [Mirrors("repnet_model_contents"), StructLayout(LayoutKind.Sequential)]
    public struct ModelContents
    {
        public Text Vendor;
        public Text Version;
        public Text Licence;
        public Text Livery;
        public Vector3 BoundsMin;
        public Vector3 BoundsMax;
        public float ErrorM;
        public uint Levels;
        public uint Channels;
        public uint Switches;
        public uint Zones;
        public uint Sounds;
        public Flag InfraredSkin;
    }

    [Mirrors("repnet_place"), StructLayout(LayoutKind.Sequential)]
    public struct Place
    {
        public Vector3 Position;
        public Vector3 Direction;
        public int Part;
    }

    [Mirrors("repnet_part"), StructLayout(LayoutKind.Sequential)]
    public struct Part
    {
        public Text Name;
        public Vector3 Pivot;
        public int Parent;
        public uint DisClass;
    }

    [Mirrors("repnet_channel_info"), StructLayout(LayoutKind.Sequential)]
    public struct ChannelInfo
    {
        public Text Name;
        public Text Unit;
        public uint Number;
        public float Min;
        public float Max;
        public float Initial;
    }

    [Mirrors("repnet_switch"), StructLayout(LayoutKind.Sequential)]
    public struct SwitchState
    {
        public Text Name;
        public Flag Shown;
    }

    [Mirrors("repnet_station"), StructLayout(LayoutKind.Sequential)]
    public struct Station
    {
        public Text Name;
        public Place Place;
        public uint Number;
    }

    [Mirrors("repnet_marking"), StructLayout(LayoutKind.Sequential)]
    public struct Marking
    {
        public Place Place;
        public Vector3 Up;
        public Vector3 Colour;
        public float HeightM;
        public float MaxWidthM;
        public Flag Derived;
    }
}
