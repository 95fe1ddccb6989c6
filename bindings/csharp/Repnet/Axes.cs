using System;
using System.Numerics;

namespace Repnet
{
    /// <summary>
    /// Converts from model axes, which are right-handed metres with +X left, +Y up and +Z forward,
    /// to an engine's. A Matrix4x4 here has the same bytes as Unity's, and as Unreal's FMatrix44f.
    /// </summary>
    public sealed class Axes
    {
        /// <summary>Metres, with +X right, +Y up and +Z forward. Front faces are clockwise.</summary>
        public static readonly Axes Unity =
            new Axes(-Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ, 1, frontIsClockwise: true);

        /// <summary>Centimetres, with +X forward, +Y right and +Z up.</summary>
        public static readonly Axes Unreal =
            new Axes(-Vector3.UnitY, Vector3.UnitZ, Vector3.UnitX, 100, frontIsClockwise: false);

        readonly Matrix4x4 toEngine, toModel;
        readonly bool frontIsClockwise;

        /// <summary>The first three are unit vectors in the engine's axes.</summary>
        public Axes(Vector3 left, Vector3 up, Vector3 forward, float unitsPerMetre,
            bool frontIsClockwise)
        {
            var turn = new Matrix4x4(left.X, left.Y, left.Z, 0, up.X, up.Y, up.Z, 0,
                forward.X, forward.Y, forward.Z, 0, 0, 0, 0, 1);
            toEngine = turn * Matrix4x4.CreateScale(unitsPerMetre);
            toModel = Matrix4x4.CreateScale(1 / unitsPerMetre) * Matrix4x4.Transpose(turn);
            UnitsPerMetre = unitsPerMetre;
            this.frontIsClockwise = frontIsClockwise;
        }

        public float UnitsPerMetre { get; }

        public Vector3 Position(Vector3 inModel) => Vector3.Transform(inModel, toEngine);
        public Vector3 Direction(Vector3 inModel) => Position(inModel) / UnitsPerMetre;
        public Vector3 PositionInModel(Vector3 inEngine) => Vector3.Transform(inEngine, toModel);

        /// <summary>The matrix of a part, a bone or a store, for vertices in the engine's axes.</summary>
        public Matrix4x4 Transform(Matrix4x4 inModel) => toModel * inModel * toEngine;

        public void CopyPositions(ReadOnlySpan<Vector3> from, Span<Vector3> to)
        {
            from.CopyTo(to);
            for (int i = 0; i < from.Length; ++i) to[i] = Position(to[i]);
        }

        public void CopyNormals(ReadOnlySpan<Vector3> from, Span<Vector3> to)
        {
            from.CopyTo(to);
            for (int i = 0; i < from.Length; ++i) to[i] = Direction(to[i]);
        }

        /// <summary>Copies triangles, wound as the engine wants its front faces.</summary>
        public void CopyIndices(ReadOnlySpan<int> from, Span<int> to)
        {
            from.CopyTo(to);
            for (int i = 0; frontIsClockwise && i + 2 < from.Length; i += 3)
            {
                int first = to[i];
                to[i] = to[i + 2];
                to[i + 2] = first;
            }
        }
    }
}
