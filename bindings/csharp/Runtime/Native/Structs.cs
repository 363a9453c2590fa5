// The declarations of fairshot.h that have no public twin. A bool there is a byte here.

using System;
using System.Runtime.InteropServices;

// The library reads and writes these fields.
#pragma warning disable 649

namespace Fairshot
{
    internal struct Handle
    {
        public ulong Id;
    }

    internal enum FsValueType { Flag = 1, Integer, Real, Vector, Rotation, Aim }

    internal enum FsShape { Box = 1, Sphere, Capsule, Hull, Car, Jeep, Tank }

    [StructLayout(LayoutKind.Explicit)]
    internal struct FsValueData
    {
        [FieldOffset(0)] public byte Flag;
        [FieldOffset(0)] public long Integer;
        [FieldOffset(0)] public double Real;
        [FieldOffset(0)] public Vec3 Vector;
        [FieldOffset(0)] public Quat Rotation;
        [FieldOffset(0)] public Aim Aim;
    }

    internal struct FsFieldDef
    {
        public UIntPtr Size;
        public Name Name;
        public FieldType Type;
        public Audience Audience;
        public double Min, Max, Step;
        public byte Interpolate;
    }

    internal struct FsHooks
    {
        public UIntPtr Size;
        public IntPtr User, Release;
        public IntPtr Started, Left, Joined, ServerCommand, Command, BeforeMovement, Motor, AfterMovement, EndTick;
        public IntPtr Hit, Wall, BeforeDamage, Damaged, Interest;
    }

    internal unsafe struct FsModelDef
    {
        public UIntPtr Size;
        public FsShape Shape;
        public Vec3 HalfExtents;
        public double Radius, Height;
        public Vec3* Points;
        public UIntPtr PointCount;
        public double Mass, Restitution, Friction;
        public byte HasFriction;
    }

    internal struct FsHitboxDef
    {
        public UIntPtr Size;
        public FsShape Shape;
        public Zone Zone;
        public Vec3 HalfExtents;
        public double Radius, Height;
        public Vec3 Centre;
        public Quat Rotation;
        public double Multiplier;
        public byte HasMultiplier;
    }

    internal struct FsControls
    {
        public UIntPtr Size;
        public double Forward, Right;
        public Aim Aim;
        public byte Jump, Crouch, Sprint, Interact;
    }

    internal unsafe struct FsNotice
    {
        public UIntPtr Size;
        public Name Name;
        public Status Status;
        public Entity Source;
        public uint Tick;
        public byte* Text;
        public NamedValue* Values;
        public UIntPtr ValueCount;
    }

    internal struct FsQuery
    {
        public UIntPtr Size;
        public Vec3 From, Delta;
        public double Radius;
        public Entity Ignore;
    }

    internal struct FsContact
    {
        public UIntPtr Size;
        public Vec3 Point, Normal;
        public double Distance;
        public Entity Target;
        public Zone Zone;
        public byte IsHitbox;
    }
}
