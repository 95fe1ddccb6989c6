// usage: Checks.exe layout | axes | frames MODEL.rep
// "layout" prints C that compiles only if the binding's structures are laid out as the header's.
using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Repnet;

static class Checks
{
    static void Main(string[] arguments)
    {
        if (arguments[0] == "layout") PrintLayout();
        if (arguments[0] == "axes") CheckAxes();
        if (arguments[0] == "frames") CheckFrames(arguments[1]);
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("It is not so that " + what);
    }

    static void ExpectNear(Vector3 got, float x, float y, float z, string what) =>
        Expect(Vector3.Distance(got, new Vector3(x, y, z)) < 0.02, $"{what}: it is {got}");

    static void PrintLayout()
    {
        Console.WriteLine("#include <repnet.h>");
        foreach (Type type in typeof(Client).Assembly.GetTypes())
        {
            string name = type.GetCustomAttribute<MirrorsAttribute>()?.Name;
            if (name == null) continue;
            Console.WriteLine($"_Static_assert(sizeof({name}) == {Marshal.SizeOf(type)}, \"\");");
            foreach (FieldInfo field in type.GetFields())
            {
                string member = Regex.Replace(field.Name.Replace("Pointer", ""), "(?<=.)[A-Z]",
                    "_$0");
                Console.WriteLine($"_Static_assert(offsetof({name}, {member.ToLowerInvariant()}) == " +
                    $"{Marshal.OffsetOf(type, field.Name)}, \"\");");
            }
        }
        Type native = typeof(Client).Assembly.GetType("Repnet.NativeMethods");
        Marshal.PrelinkAll(native);
        foreach (MethodInfo function in native.GetMethods()) Console.WriteLine($"// {function.Name}(");
    }

    static void CheckAxes()
    {
        // A turret that turns right by 90 degrees, and rises 1 m.
        Matrix4x4 turret = Matrix4x4.CreateRotationY(-(float)Math.PI / 2) *
            Matrix4x4.CreateTranslation(0, 1, 0);
        ExpectNear(Vector3.Transform(Axes.Unity.Position(Vector3.UnitZ),
            Axes.Unity.Transform(turret)),
            1, 1, 0, "the gun points along Unity's right");
        ExpectNear(Vector3.Transform(Axes.Unreal.Position(Vector3.UnitZ),
            Axes.Unreal.Transform(turret)),
            0, 100, 100, "the gun points along Unreal's right");

        // Unity's manual: a triangle's front is where the cross product of its first two sides points.
        var corners = new Vector3[3];
        var order = new int[3];
        Axes.Unity.CopyPositions(new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY }, corners);
        Axes.Unity.CopyIndices(new[] { 0, 1, 2 }, order);
        ExpectNear(Vector3.Cross(corners[order[1]] - corners[order[0]],
            corners[order[2]] - corners[order[0]]),
            0, 0, 1, "a face that looked forward still does");

        // On the equator at Greenwich, world +X is up, +Y is east and +Z is north.
        var point = new Double3(6378137 + 3, 1, 2);
        ExpectNear(new LocalFrame(Axes.Unity, 0, 0, 0).Position(point), 1, 3, 2,
            "Unity's X is east");
        var unreal = new LocalFrame(Axes.Unreal, 0, 0, 0);
        ExpectNear(unreal.Position(point), 200, 100, 300, "Unreal's X is north");
        Double3 error = unreal.WorldPosition(unreal.Position(point)) - point;
        Expect(error.Dot(error) < 1e-6, "a position comes back");
    }

    static void CheckFrames(string file)
    {
        using (var publisher = new Publisher())
        using (var client = new Client("sound=true", "reflection=true"))
        using (var mixer = new Mixer())
        {
            var tank = new Entity
            {
                Id = publisher.GetId(1),
                Position = new Double3(6378137, 0, 0),
                Orientation = new Double3(Math.PI / 2, 0, -Math.PI / 2),  // Level, heading east.
                Marking = new MarkingText("A11"),
            };
            tank.Checksum = publisher.Publish(file, out tank.Type);
            tank.Appearance = tank.Type.WithField(0, "head_lights", "true");
            var frame = new Frame(client, mixer);
            while (frame.Model == null || client.GetProgress().Ready == 0)
            {
                publisher.Update(tank);
                client.Wait(0.02);
                frame.Run();
            }
            Expect(client.GetEntity(0).Marking.ToString() == "A11", "the marking came");
            ExpectNear(Vector3.TransformNormal(Vector3.UnitZ, frame.Hull), 1, 0, 0,
                "it heads east");
            ExpectNear(Vector3.TransformNormal(Vector3.UnitY, frame.Hull), 0, 1, 0,
                "it stands level");
            Expect(frame.Model.GetPrimitive(0).Positions.Length > 0, "it has vertices");
            Expect(frame.Model.TryGetMarking(0, out Marking place) && !frame.Model.TryGetMarking(9,
                out place),
                "it has a place for its marking");
            using (NativeBuffer glb = client.GetGlb(frame.Model))
                Expect(glb.Data.ToArray().Take(4).SequenceEqual("glTF".Select(c => (byte)c)),
                    "it has a GLB");

            frame.Run();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 1000; ++i) frame.Run();
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Expect(garbage == 0, $"frames make no garbage: {garbage} bytes");
            Expect(frame.Lights > 0, "its lights are lit");
            frame.Model.Dispose();
        }
    }

    /// <summary>Asks for all that an image generator does in each frame.</summary>
    sealed class Frame
    {
        public Model Model;
        public Matrix4x4 Hull;
        public int Lights;

        readonly Client client;
        readonly Mixer mixer;
        readonly LocalFrame scene = new LocalFrame(Axes.Unity, 0, 0, 0);
        readonly Viewpoint[] views = new Viewpoint[1];
        readonly Matrix4x4[] parts = new Matrix4x4[64];
        readonly LitLight[] lights = new LitLight[64];
        readonly Temperature[] zones = new Temperature[64];
        readonly float[] numbers = new float[64];

        public Frame(Client client, Mixer mixer)
        {
            this.client = client;
            this.mixer = mixer;
        }

        public void Run()
        {
            Double3 eye = scene.WorldPosition(new Vector3(0, 2, -6));
            views[0] = new Viewpoint { Position = eye, FieldOfViewDeg = 45, Pixels = 1080 };
            client.SetViewpoints(views);
            for (int i = 0, count = client.Poll(); i < count; ++i) client.GetEvent(i);
            client.SetTime(Client.Now + 0.016);
            for (int i = 0; i < client.EffectCount; ++i) client.GetEffect(i);
            mixer.Update(client, new Listener { Position = eye, Right = new Double3(0, 1, 0) });
            mixer.Mix(numbers);
            if (client.EntityCount == 0) return;
            EntityId id = client.GetEntity(0).Id;
            client.UpdateModel(id, ref Model);
            if (Model == null) return;
            Hull = scene.Transform(client.GetPose(id));
            client.PoseParts(id, Model, parts);
            client.GetChannels(id, Model, numbers);
            client.GetTemperatures(id, Model, new Weather { AirK = 288 }, zones);
            client.TryGetEcho(id, EchoKind.Radar, eye, 1e10, out double _);
            Lights = client.GetLights(id, Model, lights);
        }
    }
}
