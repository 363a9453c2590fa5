using System;

namespace Fairshot
{
    /// <summary>A convex shape for colliders, bodies or vehicles. Masses are in kilograms.</summary>
    public sealed unsafe class Model
    {
        FsModelDef def;
        Vec3[] points = { };

        Model(FsShape shape, double mass = 0)
        {
            def = new FsModelDef { Size = (UIntPtr)sizeof(FsModelDef), Shape = shape, Mass = mass };
        }

        /// <summary>From 0 to 4.</summary>
        public double Friction { get; set; } = 0.6;

        /// <summary>The share of its speed that it bounces back with, from 0 to 1.</summary>
        public double Restitution { get; set; }

        /// <summary>A box.</summary>
        public static Model Box(Vec3 halfExtents, double mass) =>
            new Model(FsShape.Box, mass) { def = { HalfExtents = halfExtents } };

        /// <summary>A ball.</summary>
        public static Model Sphere(double radius, double mass) =>
            new Model(FsShape.Sphere, mass) { def = { Radius = radius } };

        /// <summary>A capsule along Y, with its height from tip to tip.</summary>
        public static Model Capsule(double radius, double height, double mass) =>
            new Model(FsShape.Capsule, mass) { def = { Radius = radius, Height = height } };

        /// <summary>The smallest convex solid that holds up to 256 points.</summary>
        public static Model Hull(Vec3[] points, double mass) =>
            new Model(FsShape.Hull, mass) { points = Interop.NotNull(points, nameof(points)) };

        /// <summary>A vehicle with four seats. Vehicles keep their own friction and restitution.</summary>
        public static Model Car() => new Model(FsShape.Car);

        /// <summary>The same with three seats, of which one fires the weapon "machine_gun".</summary>
        public static Model Jeep() => new Model(FsShape.Jeep);

        /// <summary>A vehicle on tracks, whose one seat fires the weapon "shell".</summary>
        public static Model Tank() => new Model(FsShape.Tank);

        internal int AddTo(Handle game, out uint number)
        {
            fixed (Vec3* first = points)
            {
                var whole = def;
                whole.Points = first;
                whole.PointCount = (UIntPtr)points.Length;
                whole.Friction = Friction;
                whole.HasFriction = 1;
                whole.Restitution = Restitution;
                return Native.fs_game_add_model(game, ref whole, out number);
            }
        }
    }

    /// <summary>What shots can hit, in its entity's frame.</summary>
    public sealed unsafe class Hitbox
    {
        FsHitboxDef def;

        Hitbox(FsShape shape, Zone zone, Vec3 centre)
        {
            def = new FsHitboxDef { Size = (UIntPtr)sizeof(FsHitboxDef), Shape = shape, Zone = zone, Centre = centre };
        }

        /// <summary>How it is turned about its centre.</summary>
        public Quat Rotation { get; set; }

        /// <summary>Of damage, in place of its zone's.</summary>
        public double? Multiplier { get; set; }

        /// <summary>A box.</summary>
        public static Hitbox Box(Zone zone, Vec3 centre, Vec3 halfExtents) =>
            new Hitbox(FsShape.Box, zone, centre) { def = { HalfExtents = halfExtents } };

        /// <summary>A ball.</summary>
        public static Hitbox Sphere(Zone zone, Vec3 centre, double radius) =>
            new Hitbox(FsShape.Sphere, zone, centre) { def = { Radius = radius } };

        /// <summary>A capsule along Y, with its height from tip to tip.</summary>
        public static Hitbox Capsule(Zone zone, Vec3 centre, double radius, double height) =>
            new Hitbox(FsShape.Capsule, zone, centre) { def = { Radius = radius, Height = height } };

        internal int AddTo(Handle game, Name kind)
        {
            var whole = def;
            whole.Rotation = Rotation;
            whole.Multiplier = Multiplier ?? 0;
            whole.HasMultiplier = Interop.Byte(Multiplier.HasValue);
            return Native.fs_game_add_hitbox(game, kind, ref whole);
        }
    }
}
