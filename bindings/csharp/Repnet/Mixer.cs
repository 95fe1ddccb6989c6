using System;
using static Repnet.Interop;

namespace Repnet
{
    /// <summary>Mixes what a client's entities sound like. The client needs "sound=true".</summary>
    public sealed class Mixer : IDisposable
    {
        readonly MixerHandle handle;

        public Mixer(int voices = 256, double temperatureK = 293.15, double humidityPercent = 70,
            double pressureKpa = 101.325)
        {
            var air = new Air
            {
                TemperatureK = temperatureK,
                HumidityPercent = humidityPercent,
                PressureKpa = pressureKpa,
            };
            NativeMethods.repnet_mixer_open((uint)voices, ref air, out handle).Check();
        }

        public static int SampleRate => 48000;

        public void Dispose() => handle.Dispose();

        /// <summary>Call it after each poll, on that thread.</summary>
        public void Update(Client client, Listener listener) =>
            NativeMethods.repnet_mixer_update(handle, client.Handle, ref listener).Check();

        /// <summary>
        /// Fills frames of left and then right, in pascals. The audio thread may call it, as Unity's
        /// OnAudioFilterRead does.
        /// </summary>
        public void Mix(Span<float> stereo) =>
            NativeMethods.repnet_mixer_mix(handle, ref First(stereo),
                Size(stereo.Length / 2)).Check();
    }
}
