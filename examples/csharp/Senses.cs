// Waits for a vehicle that runs and fires, and prints what an image generator gets of it.
// Arguments are NAME=VALUE options. docs/csharp.md says how to build it.
using System;
using System.Linq;
using System.Numerics;
using Repnet;

sealed class Senses : IDisposable
{
    readonly Client client;
    readonly Mixer mixer = new Mixer();
    readonly float[] stereo = new float[2 * 1024];
    Model model;
    LocalFrame scene;
    double shownFraction = -1;
    bool isLoaded, isHeard, hasFlashed;

    Senses(string[] options) => client = new Client(options.Append("sound=true").ToArray());

    static int Main(string[] options)
    {
        try
        {
            using (var senses = new Senses(options))
            {
                while (!senses.isHeard || !senses.hasFlashed) senses.RunFrame();
            }
            return 0;
        }
        catch (RepnetException failure)
        {
            Console.Error.WriteLine(failure.Message);
            return 1;
        }
    }

    public void Dispose()
    {
        model?.Dispose();
        mixer.Dispose();
        client.Dispose();
    }

    void RunFrame()
    {
        client.Wait(1.0 / 60);
        client.Poll();
        if (client.EntityCount == 0) return;
        Entity entity = client.GetEntity(0);
        scene = scene ?? LocalFrame.At(Axes.Unity, entity.Position);
        client.UpdateModel(entity.Id, ref model);

        if (!isLoaded) ShowProgress(entity.Id);
        Listen();
        if (isLoaded) ShowFlashes();
    }

    void ShowProgress(EntityId id)
    {
        Progress progress = client.GetProgress();
        if (progress.Pending + progress.Ready == 0) return;
        if (progress.Fraction != shownFraction)
            Console.WriteLine($"loading: {100 * progress.Fraction:F0}% of {progress.WantedBytes} bytes");
        shownFraction = progress.Fraction;
        isLoaded = progress.Pending == 0 && model != null;
        if (isLoaded) ShowHeat(id);
    }

    void ShowHeat(EntityId id)
    {
        var zones = new Temperature[model.Contents.Zones];
        client.GetTemperatures(id, model, new Weather { AirK = 288.15, SunWM2 = 500 }, zones);
        for (int i = 0; i < zones.Length; ++i)
            Console.WriteLine($"zone {model.GetZone(i).Name}: {zones[i].Kelvin:F0} K");
    }

    // An engine would call Mix from its audio thread.
    void Listen()
    {
        mixer.Update(client, new Listener
        {
            Position = scene.WorldPosition(new Vector3(0, 2, -10)),
            Right = scene.WorldDirection(Vector3.UnitX),
        });
        mixer.Mix(stereo);
        double squares = 0;
        foreach (float pascals in stereo) squares += pascals * pascals;
        if (isHeard || squares == 0) return;
        isHeard = true;
        Console.WriteLine($"sound: {10 * Math.Log10(squares / stereo.Length / 4e-10):F0} dB");
    }

    void ShowFlashes()
    {
        for (int i = 0, count = client.EffectCount; i < count; ++i)
        {
            Effect effect = client.GetEffect(i);
            if (effect.Shape != EffectShape.Flash || !effect.IsNew) continue;
            hasFlashed = true;
            Console.WriteLine($"flash: {scene.Position(effect.Position).Y:F1} m up");
        }
    }
}
