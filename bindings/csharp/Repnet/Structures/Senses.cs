// The structures of repnet.h for infrared, effects and sound. That header says what each field means.

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Repnet
{
    [Mirrors("repnet_zone"), StructLayout(LayoutKind.Sequential)]
    public struct Zone
    {
        public Text Name;
        public float Emissivity;
        public Vector3 BoxMin;
        public Vector3 BoxMax;
        public Flag HasBox;
        public Flag HasMask;
        public Flag Derived;
    }

    [Mirrors("repnet_weather"), StructLayout(LayoutKind.Sequential)]
    public struct Weather
    {
        public double AirK;
        public double SunWM2;
    }

    [Mirrors("repnet_temperature"), StructLayout(LayoutKind.Sequential)]
    public struct Temperature
    {
        public float Kelvin;
        public Flag Derived;
    }

    [Mirrors("repnet_image"), StructLayout(LayoutKind.Sequential)]
    public struct AssetImage
    {
        public TextureData Pixels;
        public ulong Key;
    }

    [Mirrors("repnet_effect"), StructLayout(LayoutKind.Sequential)]
    public struct Effect
    {
        public Double3 Position;
        public Double3 Direction;
        public Double3 Velocity;
        public Text Name;
        public Text Kind;
        public AssetImage Texture;
        public Vector3 Colour;
        public float SizeM;
        public float DurationS;
        public float TemperatureK;
        public float AgeS;
        public EffectShape Shape;
        public EntityId Cause;
        public Flag Lasting;
        public Flag IsNew;
        public Flag Derived;
    }

    [Mirrors("repnet_air"), StructLayout(LayoutKind.Sequential)]
    public struct Air
    {
        public double TemperatureK;
        public double HumidityPercent;
        public double PressureKpa;
    }

    [Mirrors("repnet_listener"), StructLayout(LayoutKind.Sequential)]
    public struct Listener
    {
        public Double3 Position;
        public Double3 Velocity;
        public Double3 Right;
    }

    [Mirrors("repnet_sound"), StructLayout(LayoutKind.Sequential)]
    public struct Sound
    {
        public Text Name;
        public Text When;
        public Place Place;
        public float OctavesPerUnit;
        public float DbPerUnit;
        public int Channel;
        public uint Recordings;
        public Flag Loops;
    }

    [Mirrors("repnet_clip"), StructLayout(LayoutKind.Sequential)]
    public struct Clip
    {
        public IntPtr SamplesPointer;
        public UIntPtr SampleCount;
        public ulong Key;
        public float At;
        public float LevelDb;
        public float Rms;

        public ReadOnlySpan<float> Samples =>
            Interop.View<float>(SamplesPointer, (ulong)SampleCount);
    }
}
