using System;
using static Fairshot.Interop;

namespace Fairshot
{
    /// <summary>The world that does not change. Servers and clients keep it after it is disposed.</summary>
    public sealed unsafe class Level : NativeObject
    {
        internal Level() { }

        /// <summary>Loads a .map, .gltf, .glb or .toml file, or a baked level.</summary>
        public static Level Load(string path)
        {
            var level = new Level();
            level.Check(Native.fs_level_load(Encode(path), out level.Handle));
            return level;
        }

        /// <summary>The same from memory. The name gives the format by its extension, and appears in errors.</summary>
        public static Level FromBytes(string name, byte[] bytes)
        {
            var level = new Level();
            var length = Length(bytes, nameof(bytes));
            fixed (byte* first = bytes)
                level.Check(Native.fs_level_from_bytes(Encode(name), first, length, out level.Handle));
            return level;
        }

        /// <summary>The built-in arena.</summary>
        public static Level Arena()
        {
            var level = new Level();
            level.Check(Native.fs_level_arena(out level.Handle));
            return level;
        }

        /// <summary>A new array of its places to start.</summary>
        public Spawn[] Spawns()
        {
            Check(Native.fs_level_spawns(Handle, null, UIntPtr.Zero, out UIntPtr count));
            var spawns = new Spawn[(int)count];
            Check(Native.fs_level_spawns(Handle, spawns, count, out count));
            return spawns;
        }

        /// <summary>The number that a <see cref="Wall"/> has for a material.</summary>
        public int Material(Name name)
        {
            Check(Native.fs_level_material(Handle, name, out uint material));
            return (int)material;
        }

        internal override int Destroy() => Native.fs_level_destroy(Handle);
    }

    /// <summary>A place to start.</summary>
    public struct Spawn
    {
        /// <summary>The lowest point of the character.</summary>
        public Vec3 Feet;

        /// <summary>The way it faces, in radians.</summary>
        public double Yaw;
    }

    /// <summary>What a surface stops.</summary>
    [Flags]
    public enum Layers
    {
        /// <summary>Characters and bodies.</summary>
        Movement = 1,
        /// <summary>Shots and casts.</summary>
        Shots = 2,
        /// <summary>Sight.</summary>
        Sight = 4,
        /// <summary>All three, as a wall does.</summary>
        Solid = 7,
    }

    /// <summary>Makes a level by calls.</summary>
    public sealed class LevelBuilder : NativeObject
    {
        /// <summary>Starts with nothing.</summary>
        public LevelBuilder() { Check(Native.fs_builder_create(out Handle)); }

        /// <summary>Sets the surface of the solids that follow. At first they are solid.</summary>
        public void SetSurface(Layers layers, Name material = default(Name)) =>
            Check(Native.fs_builder_set_surface(Handle, (uint)layers, material));

        /// <summary>Adds a box, turned about its centre.</summary>
        public void AddBox(Vec3 centre, Vec3 halfExtents, Quat rotation = default(Quat)) =>
            Check(Native.fs_builder_add_box(Handle, centre, halfExtents, rotation));

        /// <summary>Adds the smallest convex solid that holds some points.</summary>
        public void AddHull(params Vec3[] points) =>
            Check(Native.fs_builder_add_hull(Handle, points, Length(points, nameof(points))));

        /// <summary>Adds triangles, solid from both sides. Each is anticlockwise from its front.</summary>
        public void AddMesh(Vec3[] vertices, int[] indices)
        {
            var unsigned = Array.ConvertAll(NotNull(indices, nameof(indices)), it => Unsigned(it, "an index"));
            Check(Native.fs_builder_add_mesh(
                Handle, vertices, Length(vertices, nameof(vertices)), unsigned, (UIntPtr)unsigned.Length));
        }

        /// <summary>
        /// Adds terrain, in rows along X. The corner is where the first height would be at 0. The size is how far it
        /// reaches along X and Z, and how high 65,535 is.
        /// </summary>
        public void AddTerrain(Vec3 corner, Vec3 size, ushort[] heights, int columns) =>
            Check(Native.fs_builder_add_terrain(Handle, corner, size, heights, Length(heights, nameof(heights)),
                (UIntPtr)Unsigned(columns, nameof(columns))));

        /// <summary>Adds a place to start. A level with none gets up to 32 on its largest floor.</summary>
        public void AddSpawn(Vec3 feet, double yaw = 0) => Check(Native.fs_builder_add_spawn(Handle, feet, yaw));

        /// <summary>Makes the level, or names the first item that a level cannot hold, such as a flat hull.</summary>
        public Level Build()
        {
            var level = new Level();
            Check(Native.fs_builder_build(Handle, out level.Handle));
            return level;
        }

        internal override int Destroy() => Native.fs_builder_destroy(Handle);
    }
}
