using System.Numerics;

namespace Repnet
{
    /// <summary>
    /// An engine's scene, laid level at a place on the earth with its forward axis to the north. It
    /// subtracts in doubles, so that a float is precise enough for what is near that place.
    /// </summary>
    public sealed class LocalFrame
    {
        readonly Axes axes;
        readonly Double4x4 frame;

        /// <summary>The height is in metres above the WGS 84 ellipsoid.</summary>
        public LocalFrame(Axes axes, double latitudeDeg, double longitudeDeg, double heightM)
        {
            var place = new Double3(latitudeDeg, longitudeDeg, heightM);
            NativeMethods.repnet_local_frame(ref place, out frame).Check();
            this.axes = axes;
        }

        /// <summary>A frame whose origin is at this position in world axes.</summary>
        public static LocalFrame At(Axes axes, Double3 world)
        {
            NativeMethods.repnet_to_place(ref world, out Double3 place).Check();
            return new LocalFrame(axes, place.X, place.Y, place.Z);
        }

        public Vector3 Position(Double3 world) => axes.Position(Turn(world - frame.Origin));
        public Vector3 Direction(Double3 world) => axes.Direction(Turn(world));

        /// <summary>An entity's matrix in the scene, from Client.GetPose.</summary>
        public Matrix4x4 Transform(Double4x4 pose)
        {
            Vector3 x = Turn(pose.Left), y = Turn(pose.Up), z = Turn(pose.Forward);
            Vector3 origin = Turn(pose.Origin - frame.Origin);
            return axes.Transform(new Matrix4x4(x.X, x.Y, x.Z, 0, y.X, y.Y, y.Z, 0, z.X, z.Y, z.Z,
                0,
                origin.X, origin.Y, origin.Z, 1));
        }

        /// <summary>For a viewpoint or a listener.</summary>
        public Double3 WorldPosition(Vector3 inScene) =>
            frame.Origin + TurnBack(axes.PositionInModel(inScene));

        public Double3 WorldDirection(Vector3 inScene) =>
            TurnBack(axes.PositionInModel(inScene) * axes.UnitsPerMetre);

        Vector3 Turn(Double3 world) => new Vector3(
            (float)world.Dot(frame.Left), (float)world.Dot(frame.Up),
                (float)world.Dot(frame.Forward));

        Double3 TurnBack(Vector3 local) =>
            frame.Left * local.X + frame.Up * local.Y + frame.Forward * local.Z;
    }
}
