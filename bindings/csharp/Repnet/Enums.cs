namespace Repnet
{
    /// <summary>What kind of thing went wrong.</summary>
    public enum Status
    {
        Ok, InvalidArgument, NotFound, IO, Malformed, DigestMismatch, Unsupported, LimitExceeded,
        Conflict, Network, Refused,
    }

    /// <summary>Later releases add kinds, so ignore those that you do not know.</summary>
    public enum EventKind
    {
        Other, Entity, Removed, Drawable, Complete, Unavailable, Fire, Detonation, Warning,
        ReplayEnded,
    }

    public enum MapKind
    {
        Normal, Occlusion, MetallicRoughness, Emissive, Clearcoat, ClearcoatRoughness,
        ClearcoatNormal, SheenColour, SheenRoughness, Transmission, Specular, SpecularColour,
    }

    public enum EffectShape { Other, Flash, Tracer, Impact, Dust, Smoke, Flame }

    public enum TextureFormat { Rgba, BC1, BC3, BC5 }

    public enum AlphaMode : byte { Opaque, Cut, Blended }

    public enum Wrap : byte { Repeat, Clamp, Mirror }

    public enum Sensor { Visual, Infrared }

    public enum Band { MidWave, LongWave }

    public enum EchoKind { Radar, Sonar }
}
